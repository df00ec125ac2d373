package dev.sluice.control.tokens;

import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.inject.Singleton;
import java.util.Optional;

@Singleton
class TokenRepository implements PanacheRepositoryBase<TokenEntity, String> {

    Optional<TokenEntity> findByName(String name) {
        return find("name", name).firstResultOptional();
    }
}
