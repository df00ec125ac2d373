package dev.sluice.engines.sqs.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.APPROXIMATE_RECEIVE_COUNT;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.SENT_TIMESTAMP;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

class InFlightMessageTest {
    private static final Instant START = Instant.EPOCH;

    @Property(seed = "1", tries = 50)
    void renewalsApproachButNeverExceedTwelveHours(@ForAll @IntRange(min = 1, max = 190) int tickSeconds) {
        VisibilityLease lease = VisibilityLease.ofReceive(START, Duration.ofSeconds(30))
                .extendBy(START, VisibilityLease.RENEWAL_DURATION);
        Instant now = START;
        for (; lease.isRenewable(now); now = now.plusSeconds(tickSeconds)) {
            if (lease.needsRenewal(now)) {
                lease = lease.extendBy(now, VisibilityLease.RENEWAL_DURATION);
                assertThat(now.plusSeconds(lease.toTimeoutSeconds(now))).isBefore(START.plus(Duration.ofHours(12)));
            }
        }
        assertThat(lease.expiresAt()).isEqualTo(START.plus(Duration.ofMinutes(719)));
        assertThat(lease.canExtendBy(Duration.ofMinutes(10), now)).isFalse();
    }

    @Property(seed = "1", tries = 100)
    void resendsPreserveOriginalMessageAndCountOnlyExecutedReceives(
            @ForAll @Size(max = 50) List<@IntRange(max = 3) Integer> failuresBetweenDeferrals) {
        Map<String, MessageAttributeValue> userAttributes = Map.of("tenant", createStringAttribute("acme"));
        Map<String, MessageAttributeValue> attributes = userAttributes;
        int copy = 0;
        for (int failures : failuresBetweenDeferrals) {
            attributes = createMessage(copy++, failures + 1, attributes).buildDeferralAttributes(900);
        }

        Message restored = createMessage(copy, 1, attributes).restoreOriginal();

        int attempt = failuresBetweenDeferrals.stream().mapToInt(n -> n).sum() + 1;
        assertThat(restored.messageId()).isEqualTo("id-0");
        assertThat(restored.messageAttributes()).isEqualTo(userAttributes);
        assertThat(restored.attributes())
                .isEqualTo(Map.of(APPROXIMATE_RECEIVE_COUNT, Integer.toString(attempt), SENT_TIMESTAMP, "0"));
    }

    @Property(seed = "1", tries = 100)
    void resendDelayIsWithinSqsLimitAndRetention(
            @ForAll @IntRange(min = 60, max = 1_209_600) int retentionSeconds,
            @ForAll @IntRange(min = 1, max = 3_600_000) int requestedMillis) {
        QueueState state =
                QueueState.of(Map.of(QueueAttributeName.MESSAGE_RETENTION_PERIOD, Integer.toString(retentionSeconds)));

        assertThat(state.toDelaySeconds(Duration.ofMillis(requestedMillis)))
                .isBetween(1, 900)
                .isLessThan(retentionSeconds / 2);
    }

    @Example
    void preservesUserAttributeWithReservedName() {
        ReceivedMessage message = createMessage(0, 1, Map.of("sluice.deferred", createStringAttribute("mine")));

        assertThat(message.canAddDeferralAttribute()).isFalse();
        assertThat(message.restoreOriginal()).isSameAs(message.raw());
    }

    @Example
    void storeEnforcesHeapLimitAndReturnsEachMessageOnce() {
        HeldMessageStore store = new HeldMessageStore(10_000);
        for (int i = 0; i < 3; i++) {
            assertThat(store.isFull()).isFalse();
            store.addMessage(new InFlightMessage(
                    createMessage(i, 1, Map.of()),
                    VisibilityLease.ofReceive(START, VisibilityLease.RENEWAL_DURATION),
                    START.plusSeconds(i),
                    false,
                    List.of()));
        }

        assertThat(store.isFull()).isTrue();
        assertThat(store.pollDueMessage(START))
                .map(InFlightMessage::getReceiptHandle)
                .contains("receipt-0");
        assertThat(store.pollDueMessage(START)).isEmpty();
        assertThat(store.isFull()).isFalse();
        assertThat(store.pollBatch(_ -> true))
                .map(InFlightMessage::getReceiptHandle)
                .containsExactly("receipt-1", "receipt-2");
        assertThat(store.getTimeUntilNextDue(START)).isEmpty();
    }

    private static ReceivedMessage createMessage(
            int copy, int receives, Map<String, MessageAttributeValue> attributes) {
        return ReceivedMessage.of(Message.builder()
                .messageId("id-" + copy)
                .receiptHandle("receipt-" + copy)
                .body("body")
                .attributes(Map.of(
                        APPROXIMATE_RECEIVE_COUNT, Integer.toString(receives), SENT_TIMESTAMP, Integer.toString(copy)))
                .messageAttributes(attributes)
                .build());
    }

    private static MessageAttributeValue createStringAttribute(String value) {
        return MessageAttributeValue.builder()
                .dataType("String")
                .stringValue(value)
                .build();
    }
}
