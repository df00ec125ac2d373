{{- define "sluice.name" -}}
{{- ternary .Release.Name (printf "%s-sluice" .Release.Name) (contains "sluice" .Release.Name) | replace "." "-" -}}
{{- end }}

{{- define "sluice.selector" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* A resource's name, namespace and labels. Takes the root context and the labels to add. */}}
{{- define "sluice.metadata" -}}
{{- $root := first . -}}
name: {{ include "sluice.name" $root | quote }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- $own := dict "app.kubernetes.io/version" $root.Chart.AppVersion "app.kubernetes.io/managed-by" $root.Release.Service }}
  {{- merge (include "sluice.selector" $root | fromYaml) $own (last . | default dict) | toYaml | nindent 2 }}
{{- end }}

{{/* The name and key of a reference that must be set. Takes its path in the values, and the reference. */}}
{{- define "sluice.secretKey" -}}
{{- $reference := last . -}}
{{- $missing := printf "%s.secret is required: the name of a Secret that has the key %s." (first .) $reference.key -}}
name: {{ required $missing $reference.secret | quote }}
key: {{ $reference.key | quote }}
{{- end }}

{{/* An environment as the names of settings spell it. Takes the root context, the path in the values, and the name. */}}
{{- define "sluice.environment" -}}
{{- if not (has (last .) (first .).Values.environments) -}}
{{- fail (printf "%s names %s, which is not one of the environments." (index . 1) (last .)) -}}
{{- end -}}
{{- last . | upper | replace "-" "_" -}}
{{- end }}
