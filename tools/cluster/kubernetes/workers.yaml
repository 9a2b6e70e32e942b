apiVersion: apps/v1
kind: Deployment
metadata:
  name: alea-worker
spec:
  replicas: 4
  selector:
    matchLabels:
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: worker
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: alea
          args:
            - worker
            - --server=alea-learner:50051
            - --patience=3600
            - --metrics=0.0.0.0:9090
            - --token-file=/tokens/token
            - --log-format=json
          ports:
            - name: metrics
              containerPort: 9090
          livenessProbe:
            httpGet:
              path: /metrics
              port: metrics
            timeoutSeconds: 10
            failureThreshold: 6
          # --threads follows the limit.
          resources:
            limits:
              cpu: "2"
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tokens
              mountPath: /tokens
              readOnly: true
      volumes:
        - name: tokens
          secret:
            secretName: alea-tokens
            defaultMode: 0440
