package dev.sluice.control.tokens;

import dev.sluice.control.auth.Role;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "tokens")
class TokenEntity {
    @Id
    @Column(name = "hash")
    String hash;

    @Column(name = "name")
    String name;

    @Enumerated(EnumType.STRING)
    @Column(name = "role")
    Role role;

    @Column(name = "environment")
    @Nullable
    String environment;

    @Column(name = "created_by")
    String createdBy;

    @Column(name = "created_at")
    Instant createdAt;

    static TokenEntity of(String hash, Token token) {
        TokenEntity entity = new TokenEntity();
        entity.hash = hash;
        entity.name = token.name();
        entity.role = token.role();
        entity.environment = token.environment();
        entity.createdBy = token.createdBy();
        entity.createdAt = token.createdAt();
        return entity;
    }

    Token toToken() {
        return new Token(name, role, environment, createdBy, createdAt);
    }
}
