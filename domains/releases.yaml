# An engineering team decides whether a software change may go to production.
subject: the change
facts: |
  fact author: person
  fact change: code "CHG-#####"
questions: |
  noul may_deploy "May the change be deployed?"
      no
      yes
  choice decision "What should the release pipeline do?"
      block "Block the change"
      sign_off "Wait for a release manager's sign-off"
      canary "Deploy it to a few servers first"
      deploy "Deploy it everywhere"
  score risk "How risky is the change?"
      levels "low", "medium", "high", "critical"
      "critical"
      "high"
      "medium"
      "low"
topics:
  testing:
    facts: |
      fact build_broken: bool says "the build is broken"
      fact coverage_percent: int 40..100 called "the test coverage" unit "{}%"
      fact flaky_tests: int 0..20 called "the number of flaky tests"
      fact hours_in_staging: int 0..96 says "the change spent {} [hour|hours] in staging"
      fact tests_skipped: bool says "tests were skipped" else "no tests were skipped"
      fact qa_signed_off: bool says "the change was signed off by QA"
      fact feature_flag: bool says "the change is behind a feature flag"
    bars: build_broken
    concerns: |
      coverage_percent < {60..90 step 5}
      hours_in_staging < {2, 4, 8, 12, 24, 48}
      tests_skipped
    minor: |
      flaky_tests > {1, 2, 3, 5, 8, 10}
    merits: |
      qa_signed_off
      feature_flag
    related: coverage_percent, hours_in_staging
  peer review:
    facts: |
      fact vetoed: bool says "the change was vetoed"
      fact approvals: int 0..5 says "the change has {} [approval|approvals]"
      fact lines_changed: int 10..3000 step 10 called "the number of lines changed"
      fact open_comments: int 0..15 called "the number of open comments"
      fact author_months: int 0..48 says "the author has been on the team for {} [month|months]"
      fact pair_programmed: bool says "the change was pair-programmed"
      fact revert: bool says "the change is a revert"
    bars: vetoed
    concerns: |
      approvals < {2, 3}
      lines_changed > {200, 400, 500, 1000, 1500, 2000}
      open_comments > {1, 2, 3, 5, 8, 10}
    minor: |
      author_months < {1, 2, 3, 6, 9, 12}
    merits: |
      pair_programmed
      revert
    related: approvals, lines_changed, author_months
  security:
    facts: |
      fact leaked_secret: bool says "the change has a leaked secret"
      fact vulnerabilities: list 0..4
          severity: decimal 1.0..10.0
      fact new_dependencies: int 0..12 says "the change adds {} new [dependency|dependencies]"
      fact scan_age_days: int 0..60 says "the security scan is {} [day|days] old"
      fact touches_login: bool says "the change touches the login code" else "the change does not touch the login code"
      fact security_waiver: bool says "the change has a security waiver"
      fact internal_service: bool says "the service is internal"
    bars: leaked_secret
    concerns: |
      any(v.severity > {4..9} for v in vulnerabilities)
      scan_age_days > {3, 5, 7, 14, 21, 30}
    minor: |
      new_dependencies > {1, 2, 3, 4, 5, 8}
      touches_login
    merits: |
      security_waiver
      internal_service
    related: scan_age_days, new_dependencies, touches_login
  performance:
    facts: |
      fact load_test_crashed: bool says "the load test crashed" else "the load test did not crash"
      fact latency_ms: int 20..1500 step 10 called "the latency" unit "{} ms"
      fact tier: one of "critical", "standard", "batch" called "the service tier"
      fact memory_growth_percent: int 0..50 says "memory use grows by {}" unit "{}%"
      fact error_percent: decimal 0.0..5.0 called "the error rate" unit "{}%"
      fact slow_queries: int 0..10 called "the number of slow queries"
      fact spare_capacity_percent: int 0..80 called "the spare capacity" unit "{}%"
      fact auto_rollback: bool says "the service has an automatic rollback"
      let latency_budget = table by tier
          | "critical" | {100, 200}   |
          | "standard" | {400, 500}   |
          | "batch"    | {1000, 1200} |
          called "the latency budget"
    bars: load_test_crashed
    concerns: |
      latency_ms > latency_budget
      memory_growth_percent > {5..30 step 5}
      error_percent > {0.5, 1, 1.5, 2, 2.5, 3}
      slow_queries > {1..6}
    merits: |
      spare_capacity_percent >= {30..60 step 10} excuses memory_growth_percent, slow_queries
      auto_rollback
    related: latency_ms, slow_queries
  timing:
    facts: |
      fact legal_hold: bool says "there is a legal hold"
      fact deploy_date: date 2026-01-01..2026-12-31 called "the deploy date"
      fact deploy_time: time 07:00..22:00 step 15 called "the deploy time"
      fact engineers_on_call: int 0..6 called "the number of engineers on call"
      fact open_incidents: int 0..6 called "the number of open incidents"
      fact hotfix: bool says "the change is a hotfix"
      fact maintenance_window: bool says "the deploy is in a maintenance window"
    bars: legal_hold
    concerns: |
      weekday(deploy_date) in ("Friday", "Saturday", "Sunday")
      deploy_time > {14:00, 15:00, 16:00, 17:00, 18:00, 19:00}
      engineers_on_call < {2..4}
      open_incidents > {1..4}
    merits: |
      hotfix
      maintenance_window excuses deploy_date, deploy_time
    related: deploy_date, deploy_time, engineers_on_call
  recovery:
    facts: |
      fact destroys_data: bool says "the change destroys customer data" else "the change destroys no customer data"
      fact rollback_minutes: int 1..180 says "a rollback takes {} [minute|minutes]"
      fact backup_age_hours: int 0..96 says "the latest backup is {} [hour|hours] old"
      fact services_affected: int 1..15 says "the change affects {} [service|services]"
      fact schema_migration: bool default false says "the change has a schema migration"
      fact rollback_rehearsed: bool says "the rollback was rehearsed"
      fact standby_ready: bool says "the standby is ready"
    bars: destroys_data
    concerns: |
      rollback_minutes > {10, 15, 30, 45, 60, 120}
      backup_age_hours > {4, 6, 12, 24, 48, 72}
      services_affected > {2, 3, 4, 5, 8, 10}
    minor: |
      schema_migration
    merits: |
      rollback_rehearsed excuses rollback_minutes, services_affected, schema_migration
      standby_ready
    related: rollback_minutes, services_affected, schema_migration
