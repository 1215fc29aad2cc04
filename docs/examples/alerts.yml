groups:
  - name: rtsstats
    rules:
      - alert: NoProcessToRead
        expr: rtsstats_targets == 0 or rtsstats_up == 0
        for: 5m
        annotations:
          summary: "{{ $labels.instance }} has lost a process that it should read"

      - alert: MemoryNearLimit
        expr: >
          (rtsstats_process_rss_bytes - rtsstats_process_lazy_free_bytes)
          / rtsstats_process_memory_limit_bytes > 0.9
        for: 10m
        annotations:
          summary: "Process {{ $labels.pid }} uses over 90% of its cgroup's memory limit"

      - alert: LiveDataKeepsGrowing
        expr: >
          min_over_time(rtsstats_major_live_bytes[1h])
          > 1.5 * max_over_time(rtsstats_major_live_bytes[1h] offset 6h)
        for: 30m
        annotations:
          summary: "Process {{ $labels.pid }} has half as much live data again as six hours ago"

      - alert: MostlyCollecting
        expr: rate(rtsstats_gc_elapsed_seconds_total[5m]) > 0.5
        for: 10m
        annotations:
          summary: "Process {{ $labels.pid }} spends over half of its time in GC"
