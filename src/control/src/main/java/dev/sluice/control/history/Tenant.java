package dev.sluice.control.history;

/** The attribute and value that identify a job's tenant, such as {@code namespace=acme}. */
public record Tenant(String attribute, String value) {

    @Override
    public String toString() {
        return attribute + "=" + value;
    }
}
