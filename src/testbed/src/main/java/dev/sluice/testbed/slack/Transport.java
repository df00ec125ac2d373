package dev.sluice.testbed.slack;

/** The transports over which Slack sends commands to an app. */
public enum Transport {
    HTTP,
    SOCKET_MODE
}
