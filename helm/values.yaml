# No secret is a value here. Each is a reference to a key of a Secret in the release's namespace, which you create.

# Build it from the Dockerfile, and push it where your cluster can pull it.
image:
  repository: sluice
  # The chart's appVersion unless set. A digest wins over a tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2

# Required: jdbc:postgresql://HOST:5432/DATABASE?user=USER&password=PASSWORD
database:
  secret: ""
  key: database-url
# Required: redis:// or rediss://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]
redis:
  secret: ""
  key: redis-url
# Required: 16 to 256 random characters.
adminToken:
  secret: ""
  key: admin-token

environments: [production, staging]

slack:
  # For commands over HTTP, which needs the ingress.
  signingSecret:
    secret: ""
    key: slack-signing-secret
  # For Socket Mode, which does not.
  appToken:
    secret: ""
    key: slack-app-token
  botToken:
    secret: ""
    key: slack-bot-token
  operators: []
  productionChannels: []
  alertChannel: ""
  # By environment, such as {staging: C012AB3CD}.
  alertChannels: {}

# By environment, the Redis that holds Sidekiq's queues:
#   production:
#     url: {secret: sidekiq, key: redis-url}
#     namespace: myapp
#     ca: {secret: sidekiq, key: ca.crt}
sidekiq: {}

# Any other setting, as a container's env entries, such as {name: SLUICE_DEAD_THRESHOLD, value: "100"}.
extraEnv: []
# Such as the certificate that the database URL's sslrootcert names.
extraVolumes: []
extraVolumeMounts: []

# The limit leaves the JVM 500 MiB beside its heap, so raise the two together. There is no CPU limit, since a
# throttled replica is slow just when the whole fleet reconnects.
heapMiB: 512
javaOptions: []
resources:
  requests:
    cpu: 500m
    memory: 1Gi
  limits:
    memory: 1Gi

service:
  type: ClusterIP
  port: 8470
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  # The Secret with the host's certificate. Without one, the controller uses its own.
  tlsSecret: ""
  # [/slack] lets in Slack and nothing else.
  paths: [/]
  # Added to those that keep ingress-nginx from buffering streams, and wins over them.
  annotations: {}

networkPolicy:
  enabled: true
  # Who may connect: every pod of the cluster. A narrower list must still cover workers, the ingress and Prometheus.
  from:
    - namespaceSelector: {}
  # Rules for what Sluice may reach, to which DNS is added. With none, it may reach anything.
  egress: []

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# These two need the Prometheus Operator. Give them the labels that your Prometheus selects.
serviceMonitor:
  enabled: false
  # A token with the viewer role.
  token:
    secret: ""
    key: metrics-token
  interval: 15s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

podAnnotations: {}
podLabels: {}
# A null runAsUser and runAsGroup leave the choice to the cluster, as OpenShift wants.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  seccompProfile:
    type: RuntimeDefault
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
