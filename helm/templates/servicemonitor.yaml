{{- if .Values.serviceMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "sluice.metadata" (list . .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  # Gives job="sluice", whatever the release is called.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "sluice.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /q/metrics
      interval: {{ .Values.serviceMonitor.interval }}
      authorization:
        type: Bearer
        credentials:
          {{- include "sluice.secretKey" (list "serviceMonitor.token" .Values.serviceMonitor.token) | nindent 10 }}
{{- end }}
