# All five work for a program that was started with no flags, in a cgroup or not.
groups:
  - name: rtsstats
    rules:
      # The runtime's own figure is known only once a major GC has been seen.
      - record: rtsstats:live_bytes
        expr: rtsstats_major_live_bytes or rtsstats_major_live_estimate_bytes

      - alert: NoProcessToRead
        expr: rtsstats_targets == 0 or rtsstats_up == 0
        for: 5m
        annotations:
          summary: "{{ $labels.instance }} has lost a process that it should read"

      # The data that counts against a limit. It includes garbage until the next major GC.
      - record: rtsstats:old_bytes
        expr: rtsstats_last_gc_live_bytes or rtsstats_old_bytes or rtsstats_process_rss_bytes

      - alert: MemoryNearLimit
        expr: >
          rtsstats:old_bytes / (rtsstats:old_bytes + rtsstats_headroom_bytes) > 0.85
          or (rtsstats_process_rss_bytes - rtsstats_process_lazy_free_bytes or rtsstats_process_rss_bytes)
          / ignoring (pid, service, replica) group_left rtsstats_machine_memory_bytes > 0.9
        for: 2m
        annotations:
          summary: "{{ or $labels.service $labels.pid }} has nearly all the data that its memory limit allows"

      # The longest pause is one that is still going on.
      - alert: Stalled
        expr: delta(rtsstats_observed_max_pause_seconds[2m]) > 60 and increase(rtsstats_gcs_total[2m]) == 0
        annotations:
          summary: "{{ or $labels.service $labels.pid }} has waited minutes for one GC: run rtsstats stacks"

      - alert: LiveDataKeepsGrowing
        expr: >
          min_over_time(rtsstats:live_bytes[1h])
          > 1.5 * max_over_time(rtsstats:live_bytes[1h] offset 6h)
        for: 30m
        annotations:
          summary: "{{ or $labels.service $labels.pid }} has half as much live data again as six hours ago"

      - alert: MostlyCollecting
        expr: >
          rate(rtsstats_gc_elapsed_seconds_total[5m]) > 0.5
          or rate(rtsstats_observed_gc_seconds_total[5m]) / rate(rtsstats_observed_seconds_total[5m]) > 0.5
        for: 10m
        annotations:
          summary: "{{ or $labels.service $labels.pid }} spends over half of its time in GC"
