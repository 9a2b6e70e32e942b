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
# A learner that is stopped saves and exits with status 1. The pod that replaces it goes on with the
# run, for the minutes that are left.
apiVersion: batch/v1
kind: Job
metadata:
  name: alea-learner
spec:
  backoffLimit: 100
  # Only one learner can hold the run, so the next waits until the last has ended.
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      # Evictions and preemptions do not use up the retries.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # A mistake in the arguments will not mend itself.
      - action: FailJob
        onExitCodes:
          operator: In
          values: [2]
  template:
    metadata:
      labels:
        app.kubernetes.io/component: learner
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 120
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
          livenessProbe:
            grpc:
              port: 50051
            timeoutSeconds: 10
            failureThreshold: 18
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
