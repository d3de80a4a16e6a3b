defaults: [files_schema]
