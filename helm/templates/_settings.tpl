{{/* The container's env entries. */}}
{{- define "sluice.settings" -}}
{{- $slack := .Values.slack -}}
{{- $plain := dict
  "JAVA_OPTS" (printf "-Xmx%dm %s" (int .Values.heapMiB) (join " " .Values.javaOptions) | trim)
  "SLUICE_HOME" "/tmp/sluice"
  "SLUICE_HOST" "0.0.0.0"
  "SLUICE_PORT" "8470"
  "SLUICE_REPLICATED" "true"
  "SLUICE_ENVIRONMENTS" (join "," .Values.environments)
  "SLUICE_SLACK_OPERATORS" (join "," $slack.operators)
  "SLUICE_SLACK_PRODUCTION_CHANNELS" (join "," $slack.productionChannels)
  "SLUICE_SLACK_ALERT_CHANNEL" $slack.alertChannel
-}}
{{- $secret := dict
  "SLUICE_DATABASE_URL" (list "database" .Values.database)
  "SLUICE_REDIS_URL" (list "redis" .Values.redis)
  "SLUICE_ADMIN_TOKEN" (list "adminToken" .Values.adminToken)
-}}
{{- range $field, $name := dict "signingSecret" "SIGNING_SECRET" "appToken" "APP_TOKEN" "botToken" "BOT_TOKEN" -}}
  {{- if dig $field "secret" "" $slack -}}
    {{- $_ := set $secret (print "SLUICE_SLACK_" $name) (list (print "slack." $field) (get $slack $field)) -}}
  {{- end -}}
{{- end -}}
{{- range $environment, $channel := $slack.alertChannels -}}
  {{- $suffix := include "sluice.environment" (list $ "slack.alertChannels" $environment) -}}
  {{- $_ := set $plain (print "SLUICE_SLACK_ALERT_CHANNEL_" $suffix) $channel -}}
{{- end -}}
{{- range $environment, $sidekiq := .Values.sidekiq -}}
  {{- $prefix := print "SLUICE_SIDEKIQ_" (include "sluice.environment" (list $ "sidekiq" $environment)) -}}
  {{- $_ := set $secret (print $prefix "_URL") (list (printf "sidekiq.%s.url" $environment) $sidekiq.url) -}}
  {{- $_ := set $plain (print $prefix "_NAMESPACE") $sidekiq.namespace -}}
  {{- if $sidekiq.ca -}}
    {{- $_ := set $plain (print $prefix "_CA_FILE") (printf "/etc/sluice/ca/%s.pem" $environment) -}}
  {{- end -}}
{{- end -}}
{{- range .Values.extraEnv -}}
  {{- if or (get $plain .name) (hasKey $secret .name) -}}
    {{- fail (printf "extraEnv sets %s, which the chart sets itself." .name) -}}
  {{- end -}}
{{- end -}}
{{- range $name, $value := $plain }}
{{- if $value }}
- name: {{ $name }}
  {{- /* Kubernetes would expand $(NAME) in a value. */}}
  value: {{ $value | replace "$" "$$" | quote }}
{{- end }}
{{- end }}
{{- range $name, $reference := $secret }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef:
      {{- include "sluice.secretKey" $reference | nindent 6 }}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
