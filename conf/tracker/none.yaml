defaults: [none_schema]
