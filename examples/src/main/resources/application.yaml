# For StockService. The source is the application's own database.
spring:
  datasource.url: jdbc:postgresql://localhost/shop?user=app
  sql.init.mode: always # runs schema.sql, before the pipeline starts

tailrace:
  pipelines:
    reorders:
      source.tables: public.stock
      checkpoints.data-source: dataSource
      alerts.max-lag: 1m
