database: {secret: sluice}
redis: {secret: sluice}
adminToken: {secret: sluice}
