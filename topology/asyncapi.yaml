asyncapi: 3.0.0
info:
  title: Credence
  version: 0.1.0
  description: >-
    The topics of a service with the default name. Read the outputs with isolation.level=read_committed,
    and ignore fields that you do not know.
defaultContentType: application/json

channels:
  observations:
    address: credence.observations
    description: Any record key, partitioner and order.
    messages:
      observation: {payload: {$ref: schemas/observation.json}}
  rewards:
    address: credence.rewards
    description: Any record key, partitioner and order.
    messages:
      reward: {payload: {$ref: schemas/reward.json}}
  requests:
    address: credence.requests
    description: Each gets one decision or one reject.
    messages:
      request: {payload: {$ref: schemas/request.json}}
  snapshots:
    address: credence.snapshots
    description: Compacted. The record key is key or key|arm, with | and \ escaped by \.
    messages:
      snapshot: {payload: {$ref: schemas/snapshot.json}}
  weights:
    address: credence.weights
    description: Compacted. The record key is the key.
    messages:
      weights: {payload: {$ref: schemas/weights.json}}
  decisions:
    address: credence.decisions
    description: The record key is the key. The request's headers are kept.
    messages:
      decision: {payload: {$ref: schemas/decision.json}}
  alerts:
    address: credence.alerts
    description: The record key is as for snapshots.
    messages:
      alert: {payload: {$ref: schemas/alert.json}}
  rejects:
    address: credence.rejects
    description: No record key.
    messages:
      reject: {payload: {$ref: schemas/reject.json}}

operations:
  receiveObservations: {action: receive, channel: {$ref: '#/channels/observations'}}
  receiveRewards: {action: receive, channel: {$ref: '#/channels/rewards'}}
  receiveRequests: {action: receive, channel: {$ref: '#/channels/requests'}}
  sendSnapshots: {action: send, channel: {$ref: '#/channels/snapshots'}}
  sendWeights: {action: send, channel: {$ref: '#/channels/weights'}}
  sendDecisions: {action: send, channel: {$ref: '#/channels/decisions'}}
  sendAlerts: {action: send, channel: {$ref: '#/channels/alerts'}}
  sendRejects: {action: send, channel: {$ref: '#/channels/rejects'}}
