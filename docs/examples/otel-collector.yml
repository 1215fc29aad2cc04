# For the OpenTelemetry Collector 0.144 or later, on the machine where `rtsstats serve` runs.
receivers:
  prometheus:
    config:
      scrape_configs:
        - job_name: rtsstats
          scrape_interval: 15s
          static_configs:
            - targets: ["127.0.0.1:9747"]

exporters:
  otlp_http:
    endpoint: ${env:OTEL_EXPORTER_OTLP_ENDPOINT}

service:
  pipelines:
    metrics:
      receivers: [prometheus]
      exporters: [otlp_http]
