package dev.sluice.control.model;

import dev.sluice.core.flow.Diversion;
import java.util.List;

/** The state of the diversion control of one queue. */
public record DiversionState(String queue, ExpiringValue<DiversionState.DiversionPolicy> timed)
        implements FlowState<DiversionState.DiversionPolicy> {
    /**
     * The trigger condition and the currently diverted tenants.
     *
     * @param by the attribute that identifies a tenant
     * @param over the backlog threshold for diverting a tenant
     */
    public record DiversionPolicy(String by, long over, String target, List<DivertedTenant> diverted) {
        public DiversionPolicy withDivertedTenants(List<DivertedTenant> tenants) {
            return new DiversionPolicy(by, over, target, tenants);
        }

        public boolean divertsTenant(String tenant) {
            return diverted.stream()
                    .anyMatch(entry -> entry.diversion().attribute().equals(by)
                            && entry.diversion().value().equals(tenant));
        }

        /**
         * Returns the backlog size at which a tenant is considered drained. The backlog of a tenant that keeps
         * enqueuing never reaches zero.
         */
        public long computeDrainedThreshold() {
            return Math.min(100, over / 100);
        }
    }

    /**
     * A diverted tenant. If an operator must end the diversion, {@code drained} is true once the operator has been
     * notified that the backlog has drained.
     */
    public record DivertedTenant(Diversion diversion, long sinceMillis, boolean drained) {
        public String formatTenant() {
            return diversion.attribute() + "=" + diversion.value();
        }
    }

    @Override
    public DiversionState withExpiringValue(ExpiringValue<DiversionPolicy> next) {
        return new DiversionState(queue, next);
    }

    @Override
    public ControlKey toControlKey() {
        return new ControlKey(ControlKind.DIVERT, queue);
    }

    @Override
    public DiversionPolicy restoreValue(DiversionPolicy value, long atMillis) {
        return value.withDivertedTenants(listDivertedTenants());
    }

    public List<DivertedTenant> listDivertedTenants() {
        DiversionPolicy policy = timed.value();
        return policy == null ? List.of() : policy.diverted();
    }
}
