package dev.sluice.sdk.internal;

import static dev.sluice.sdk.FlagFixtures.createFlag;
import static dev.sluice.sdk.FlagFixtures.createSnapshot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Flag;
import dev.sluice.core.wire.Delta;
import dev.sluice.core.wire.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CurrentRulesTest {

    @Property(seed = "1", tries = 200)
    void reorderedResponsesNeverRollBackOrMixRevisions(@ForAll long seed) {
        Random random = new Random(seed);
        List<Integer> appliedRevisions = new ArrayList<>();
        CurrentRules currentRules = new CurrentRules(rules -> {
            int revision = Integer.parseInt(rules.revision());
            assertThat(rules.toSnapshot().flags())
                    .containsExactlyInAnyOrderElementsOf(
                            createSnapshotAt(revision).flags());
            appliedRevisions.add(revision);
        });
        List<Runnable> pendingResponses = new ArrayList<>();

        for (int revision = 1; revision <= 30; revision++) {
            Snapshot snapshot = createSnapshotAt(revision);
            Delta delta =
                    new Delta("" + (revision - 1), "" + revision, List.of(createFlag("flag" + revision, 100)), null);
            String requestRevision = currentRules.getRevision();
            pendingResponses.add(() -> currentRules.applyUpdate(snapshot, requestRevision));
            pendingResponses.add(() -> currentRules.applyUpdate(delta));
            Collections.shuffle(pendingResponses, random);
            for (int deliveryCount = random.nextInt(4);
                    deliveryCount > 0 && !pendingResponses.isEmpty();
                    deliveryCount--) {
                pendingResponses.remove(0).run();
            }
        }
        pendingResponses.forEach(Runnable::run);

        assertThat(appliedRevisions).isNotEmpty().isSorted().doesNotHaveDuplicates();
        assertThat(currentRules.applyUpdate(createSnapshotAt(30), currentRules.getRevision()))
                .isTrue();
    }

    private static Snapshot createSnapshotAt(int revision) {
        return createSnapshot(
                "" + revision,
                IntStream.rangeClosed(1, revision)
                        .mapToObj(i -> createFlag("flag" + i, 100))
                        .toArray(Flag[]::new));
    }
}
