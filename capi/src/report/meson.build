report_sources = files(
  'finding.c',
  'growth.c',
  'holders.c',
  'judge.c',
  'limits.c',
  'memory.c',
  'recording.c',
  'suspects.c',
  'threads.c',
  'time.c',
  'trend.c',
)
