package dev.sluice.stores;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** The connection parameters of a PostgreSQL database. The URL has no password, since libraries log URLs. */
public record DatabaseConfig(String url, String user, String password) {
    public Connection openConnection() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", user);
        properties.setProperty("password", password);
        properties.setProperty("loginTimeout", "10");
        return DriverManager.getConnection(url, properties);
    }

    /**
     * Creates another database in the same embedded PostgreSQL. {@code name} is not escaped, so it must not be user
     * input.
     */
    public DatabaseConfig createDatabase(String name) throws SQLException {
        try (Connection connection = openConnection();
                var statement = connection.createStatement()) {
            statement.execute("create database " + name);
        }
        return new DatabaseConfig(url.substring(0, url.lastIndexOf('/') + 1) + name, user, password);
    }

    /**
     * Returns the JDBC URL with {@code user} and {@code password}. Use it only for embedded databases, whose generated
     * credentials need no escaping.
     */
    public String getUrlWithCredentials() {
        return url + "?user=" + user + "&password=" + password;
    }

    @Override
    public String toString() {
        return "Database[user=" + user + "]";
    }
}
