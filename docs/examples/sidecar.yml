# rtsstats beside one service. Build the image from any Python 3.10 or later, with the package and
# its extra `serve` installed.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: my-service
spec:
  selector:
    matchLabels: {app: my-service}
  template:
    metadata:
      labels: {app: my-service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9747"}
    spec:
      shareProcessNamespace: true
      containers:
        - name: my-service
          image: my-service
        - name: rtsstats
          image: my-rtsstats
          command: [rtsstats, serve, --address, 0.0.0.0, --match, bin/my-service, --service, my-service, --heap]
          ports:
            - {name: metrics, containerPort: 9747}
          # A container sees only its own cgroup, so the service's memory limit is absent here.
          securityContext:
            runAsUser: 0
            capabilities: {drop: [ALL], add: [SYS_PTRACE]}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
