package dev.sluice.control.diversion;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QueueObserverTest {
    @Test
    void acceptsOnlyTenantValuesThatNeedNoSanitizing() {
        assertThat(QueueObserver.isValidTenantValue("Acme & Söhne")).isTrue();
        assertThat(QueueObserver.isValidTenantValue("acme\tinc")).isFalse();
        assertThat(QueueObserver.isValidTenantValue("acme\ninc")).isFalse();
        assertThat(QueueObserver.isValidTenantValue(" acme")).isFalse();
    }
}
