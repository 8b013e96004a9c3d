global:
  scrape_interval: 2s
  evaluation_interval: 5s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: phalanx
    static_configs:
      - targets: ["server:7780"]
  - job_name: phalanx-relay
    dns_sd_configs:
      - { names: [relay, delayed-relay], type: A, port: 7780, refresh_interval: 5s }
