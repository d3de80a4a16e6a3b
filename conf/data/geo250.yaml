defaults: [public_schema, _self_]
name: geo250
split: cv10
