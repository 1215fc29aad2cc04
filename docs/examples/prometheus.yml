# Run one `rtsstats serve` on each machine, and list them here.
global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: rtsstats
    static_configs:
      - targets: ["127.0.0.1:9747"]
