apiVersion: v2
name: sluice
description: Hold, drop and ramp background jobs from Slack, without a deploy.
type: application
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.27.0-0"
