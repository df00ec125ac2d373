{{- if .Values.ingress.enabled -}}
{{- $host := required "ingress.host is required when the ingress is enabled." .Values.ingress.host -}}
{{- $forStreams := dict
  "nginx.ingress.kubernetes.io/proxy-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-read-timeout" "3600"
  "nginx.ingress.kubernetes.io/proxy-body-size" "2m"
-}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "sluice.metadata" (list . dict) | nindent 2 }}
  annotations:
    {{- mergeOverwrite $forStreams (.Values.ingress.annotations | default dict) | toYaml | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  # Always, since every request carries a token.
  tls:
    - hosts: [{{ quote $host }}]
      {{- with .Values.ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          {{- range .Values.ingress.paths }}
          - path: {{ quote . }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "sluice.name" $ | quote }}
                port:
                  name: http
          {{- end }}
{{- end }}
