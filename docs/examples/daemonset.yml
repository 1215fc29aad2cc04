# One rtsstats for each node, which reads the services of all its pods. The image is as in sidecar.yml.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: rtsstats
spec:
  selector:
    matchLabels: {app: rtsstats}
  template:
    metadata:
      labels: {app: rtsstats}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9747"}
    spec:
      hostPID: true
      containers:
        - name: rtsstats
          image: my-rtsstats
          command: [rtsstats, serve, --address, 0.0.0.0, --label, "node=$(NODE)", --match, bin/api, --service, api, --match, bin/worker, --service, worker, --heap]
          env:
            - name: NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          ports:
            - {name: metrics, containerPort: 9747}
          # It must be privileged to see the other pods' cgroups, and to pass their AppArmor profiles.
          securityContext:
            privileged: true
          resources:
            requests: {cpu: 50m, memory: 128Mi}
