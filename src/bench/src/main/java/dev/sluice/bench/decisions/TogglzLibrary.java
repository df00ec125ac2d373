package dev.sluice.bench.decisions;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.core.Action;
import java.util.List;
import java.util.Properties;
import org.togglz.core.Feature;
import org.togglz.core.activation.GradualActivationStrategy;
import org.togglz.core.manager.FeatureManager;
import org.togglz.core.manager.FeatureManagerBuilder;
import org.togglz.core.manager.PropertyFeatureProvider;
import org.togglz.core.repository.FeatureState;
import org.togglz.core.repository.StateRepository;
import org.togglz.core.repository.mem.InMemoryStateRepository;
import org.togglz.core.spi.ActivationStrategy;
import org.togglz.core.user.SimpleFeatureUser;
import org.togglz.core.util.NamedFeature;

/**
 * Togglz with its in-memory repository, in its fastest configuration: one activation strategy, and a user that is
 * created on demand from a plain field instead of a thread-local. Supports only one thread.
 */
final class TogglzLibrary implements FlagLibrary {
    private final StateRepository states = new InMemoryStateRepository();
    private String currentJobId = "";

    TogglzLibrary(List<FlagCatalog.FlagDefinition> flags) {
        for (FlagCatalog.FlagDefinition flag : flags) {
            FeatureState state = new FeatureState(new NamedFeature(flag.name()), flag.percent() > 0);
            if (flag.percent() > 0) {
                state.setStrategyId(GradualActivationStrategy.ID)
                        .setParameter(GradualActivationStrategy.PARAM_PERCENTAGE, Integer.toString(flag.percent()));
            }
            states.setFeatureState(state);
        }
    }

    @Override
    public JobDecisionFunction createDecisionFunction(DecisionWorkload load, int thread) {
        Feature drop = new NamedFeature(FlagCatalog.getDropFlagName(load.worker));
        Feature run = new NamedFeature(FlagCatalog.getRunFlagName(load.worker));
        Properties defaults = new Properties();
        defaults.setProperty(drop.name(), "drop;false");
        defaults.setProperty(run.name(), "run;true");
        List<ActivationStrategy> strategies = List.of(new GradualActivationStrategy());
        FeatureManager manager = new FeatureManagerBuilder()
                .featureProvider(new PropertyFeatureProvider(defaults))
                .stateRepository(states)
                .activationStrategyProvider(() -> strategies)
                .userProvider(() -> new SimpleFeatureUser(currentJobId))
                .build();
        return jobId -> {
            currentJobId = jobId;
            return manager.isActive(drop) ? Action.DROP : manager.isActive(run) ? Action.RUN : Action.DEFER;
        };
    }
}
