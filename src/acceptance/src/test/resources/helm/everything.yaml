image: {repository: acme/sluice, tag: "1.0", pullSecrets: [pull]}
replicas: 3
environments: [production, eu-canary]
slack:
  signingSecret: {secret: slack}
  operators: [U012AB3CD, U045EF6GH]
  productionChannels: [C012AB3CD]
  alertChannel: C012AB3CD
  alertChannels: {eu-canary: C045EF6GH}
sidekiq:
  eu-canary:
    url: {secret: sidekiq, key: url}
    namespace: shop
    ca: {secret: sidekiq, key: ca.crt}
extraEnv:
  - {name: SLUICE_DEAD_THRESHOLD, value: "100"}
extraVolumes:
  - {name: database-ca, secret: {secretName: database-ca}}
extraVolumeMounts:
  - {name: database-ca, mountPath: /etc/database, readOnly: true}
heapMiB: 256
javaOptions: [-XX:TieredStopAtLevel=1]
service: {port: 80, annotations: {team: platform}}
ingress:
  enabled: true
  className: nginx
  host: sluice.example.com
  tlsSecret: sluice-tls
  annotations: {nginx.ingress.kubernetes.io/proxy-read-timeout: "600"}
networkPolicy:
  from:
    - namespaceSelector: {matchLabels: {team: shop}}
  egress:
    - ports: [{port: 5432}, {port: 6379}, {port: 443}]
disruptionBudget: {maxUnavailable: 34%}
serviceMonitor: {enabled: true, token: {secret: metrics}, labels: {release: prometheus}}
prometheusRule: {enabled: true, labels: {release: prometheus}}
podAnnotations: {team: platform}
podLabels: {team: platform}
priorityClassName: critical
nodeSelector: {kubernetes.io/os: linux}
tolerations:
  - {key: dedicated, operator: Exists}
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
