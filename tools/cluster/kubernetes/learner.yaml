apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: alea-run
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 50Gi
---
apiVersion: v1
kind: Service
metadata:
  name: alea-learner
spec:
  selector:
    app.kubernetes.io/component: learner
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: grpc
    - name: metrics
      port: 9090
      targetPort: metrics
---
# A pod that replaces another goes on with the run, for the minutes that are left.
apiVersion: batch/v1
kind: Job
metadata:
  name: alea-learner
spec:
  backoffLimit: 100
  template:
    metadata:
      labels:
        app.kubernetes.io/component: learner
    spec:
      restartPolicy: Never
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
        - name: learner
          image: alea
          args:
            - learn
            - --game=chess960+riisfeldt
            - --minutes=600
            - --run=/data/run
            - --listen=0.0.0.0:50051
            - --metrics=0.0.0.0:9090
            - --token-file=/tokens/token
            - --query-token-file=/tokens/query-token
            - --log-format=json
          ports:
            - name: grpc
              containerPort: 50051
            - name: metrics
              containerPort: 9090
          # A long run reads its records again before it listens.
          startupProbe:
            grpc:
              port: 50051
            periodSeconds: 5
            failureThreshold: 720
          readinessProbe:
            grpc:
              port: 50051
            timeoutSeconds: 5
          # There is no liveness probe: after its SIGTERM the learner would save and exit with
          # status 0, and the Job would count as complete.
          # --threads follows the limit.
          resources:
            limits:
              cpu: "2"
              memory: 4Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: run
              mountPath: /data
            - name: tokens
              mountPath: /tokens
              readOnly: true
      volumes:
        - name: run
          persistentVolumeClaim:
            claimName: alea-run
        - name: tokens
          secret:
            secretName: alea-tokens
            defaultMode: 0440
