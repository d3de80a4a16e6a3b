defaults: [demo_schema]
