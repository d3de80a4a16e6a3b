defaults: [public_schema, _self_]
name: geo880
