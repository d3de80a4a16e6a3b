defaults: [public_schema, _self_]
name: atis
form: lambda
