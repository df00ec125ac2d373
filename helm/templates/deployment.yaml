{{- $authorities := list }}
{{- range $environment, $sidekiq := .Values.sidekiq }}
  {{- with $sidekiq.ca }}
    {{- $reference := include "sluice.secretKey" (list (printf "sidekiq.%s.ca" $environment) .) | fromYaml }}
    {{- $item := dict "key" $reference.key "path" (print $environment ".pem") }}
    {{- $authorities = append $authorities (dict "secret" (dict "name" $reference.name "items" (list $item))) }}
  {{- end }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "sluice.metadata" (list . dict) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  # One replica at a time, and its workers have settled before the next goes.
  minReadySeconds: 10
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      {{- include "sluice.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "sluice.selector" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # A Service named sluice-slack or the like would put variables among the server's settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $field := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{- toYaml (dict $field .) | nindent 6 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "sluice.selector" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: sluice
          {{- with .Values.image }}
          {{- $version := ternary (print ":" (.tag | default $.Chart.AppVersion)) (print "@" .digest) (empty .digest) }}
          image: {{ print .repository $version | quote }}
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          env:
            {{- include "sluice.settings" . | trim | nindent 12 }}
          ports:
            - name: http
              containerPort: 8470
          # A failed start prints its cause in one line, which kubectl describe then shows.
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          # Patient, since a replica that is restarted while PostgreSQL is down cannot load its rules again.
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 12
          lifecycle:
            # Serves on until the Service has stopped sending connections here.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            {{- if $authorities }}
            - name: ca
              mountPath: /etc/sluice/ca
              readOnly: true
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        # In memory, since the home folder holds the admin token for the command line.
        - name: tmp
          emptyDir:
            medium: Memory
            sizeLimit: 32Mi
        {{- with $authorities }}
        - name: ca
          projected:
            sources:
              {{- toYaml . | nindent 14 }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
