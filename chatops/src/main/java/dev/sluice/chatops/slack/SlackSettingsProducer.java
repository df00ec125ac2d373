package dev.sluice.chatops.slack;

import dev.sluice.chatops.replies.AlertChannels;
import dev.sluice.control.changes.ProductionChannelPolicy;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

final class SlackSettingsProducer {
    private SlackSettingsProducer() {}

    @Produces
    @Singleton
    static ProductionChannelPolicy produceChannelPolicy(SlackSettings settings) {
        return settings.channelPolicy();
    }

    @Produces
    @Singleton
    static AlertChannels produceAlertChannels(SlackSettings settings) {
        return settings.botToken() == null ? AlertChannels.NONE : settings.alertChannels();
    }
}
