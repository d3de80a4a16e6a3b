# A Ray instance of the sweep's own, with one job to a core and no dashboard.
defaults: [ray, _self_]

ray:
  init:
    address: local
    include_dashboard: false
    num_cpus: null
