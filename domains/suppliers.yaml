# A purchasing team reviews a supplier.
subject: the supplier
facts: |
  fact supplier: company
  fact vendor_number: code "V-#####"
  fact reviewed: date 2026-01-01..2026-12-31 called "the review date"
questions: |
  noul renewed "Is the supplier's contract renewed?"
      no
      yes
  choice decision "What should purchasing do with the supplier?"
      remove "Remove it from the supplier list"
      refer "Refer it to the head of purchasing"
      probation "Keep it on probation"
      approve "Approve it for another year"
  score rating "How is the supplier rated?"
      "unacceptable"
      "marginal"
      "acceptable"
      "preferred"
  date next_review "When is the next review due?"
      reviewed + {2, 4} weeks
      reviewed + {2, 3} months
      reviewed + 6 months
      reviewed + {12, 18, 24} months
topics:
  quality:
    facts: |
      fact counterfeit_parts: bool says "the supplier shipped counterfeit parts" else "the supplier shipped no counterfeit parts"
      fact defect_percent: decimal 0.0..8.0 called "the defect rate" unit "{}%"
      fact audit_score: int 40..100 called "the audit score"
      fact rejected_batches: int 0..10 called "the number of rejected batches"
      fact recall: bool says "there was a recall"
      fact quality_certificate: bool says "the supplier has a quality certificate"
      fact corrective_plan: bool says "there is a corrective plan"
    bars: counterfeit_parts
    concerns: |
      defect_percent > {1, 1.5, 2, 3, 4, 5}
      audit_score < {60..85 step 5}
      rejected_batches > {1..6}
      recall
    merits: |
      quality_certificate excuses audit_score, rejected_batches
      corrective_plan
    related: defect_percent, audit_score, rejected_batches
  delivery:
    facts: |
      fact abandoned_order: bool says "the supplier abandoned an order" else "the supplier abandoned no order"
      fact on_time_percent: int 60..100 says "{} of deliveries were on time" unit "{}%"
      fact lead_time_days: int 2..75 called "the lead time" unit "{} [day|days]"
      fact region: one of "local", "national", "overseas" called "the region"
      fact shipments: list 1..4
          days_late: int 0..25 says "the shipment was {} [day|days] late"
      fact short_deliveries: int 0..10 called "the number of short deliveries"
      fact buffer_stock_weeks: int 0..12 says "the supplier holds {} [week|weeks] of buffer stock"
      fact port_strike: bool says "there was a port strike"
      let lead_time_target = table by region
          | "local"    | {7, 10}  |
          | "national" | {14, 21} |
          | "overseas" | {45, 60} |
          called "the lead time target"
    bars: abandoned_order
    concerns: |
      on_time_percent < {70..95 step 5}
      lead_time_days > lead_time_target
      any(s.days_late > {3, 5, 7, 10, 14, 21} for s in shipments)
      short_deliveries > {1..6}
    merits: |
      buffer_stock_weeks >= {4, 6, 8}
      port_strike
    related: on_time_percent, shipments
  financial health:
    facts: |
      fact insolvent: bool says "the supplier is insolvent"
      fact years_trading: int 0..20 says "the supplier has traded for {} [year|years]"
      fact current_ratio: decimal 0.40..3.00 step 0.05 called "the current ratio"
      fact revenue_fall_percent: int 0..60 says "revenue fell by {}" unit "{}%"
      fact credit_rating: one of "A", "B", "C", "D" called "the credit rating"
      fact parent_guarantee: bool says "the supplier has a parent guarantee"
      fact cash_months: int 0..24 says "the supplier has cash for {} [month|months]"
    bars: insolvent
    concerns: |
      current_ratio < {0.8, 0.9, 1, 1.1, 1.2, 1.5}
      revenue_fall_percent > {10, 15, 20, 25, 30, 40}
      credit_rating in ("C", "D")
    minor: |
      years_trading < {1..5}
    merits: |
      parent_guarantee
      cash_months >= {6, 9, 12}
    related: current_ratio, revenue_fall_percent, credit_rating
  compliance:
    facts: |
      fact sanctioned: bool says "the supplier is sanctioned"
      fact safety_incidents: int 0..10 called "the number of safety incidents"
      fact fines: int 0..150000 step 1000 says "the supplier's fines come to {}" unit "${}"
      fact insurance_expires: date 2026-01-01..2027-12-31 called "the expiry date of the insurance"
      fact conduct_code_signed: bool says "the conduct code is signed"
      fact legal_waiver: bool says "there is a legal waiver"
      fact independent_monitor: bool says "the supplier has an independent monitor"
    bars: sanctioned
    concerns: |
      safety_incidents > {1..6}
      fines > {5000, 10000, 25000, 50000, 75000, 100000}
      insurance_expires < reviewed + {14, 30, 45, 60, 90} days
      not conduct_code_signed
    merits: |
      legal_waiver excuses fines, conduct_code_signed
      independent_monitor excuses safety_incidents, fines
    related: safety_incidents, fines
  pricing:
    facts: |
      fact price_fixing: bool says "the supplier was convicted of price fixing"
      fact price_rise_percent: int 0..30 says "prices rose by {}" unit "{}%"
      fact payment_days: int 0..90 says "the supplier allows {} [day|days] for payment"
      fact minimum_order: int 0..30000 step 500 called "the minimum order" unit "${}"
      fact invoice_errors: int 0..15 called "the number of invoice errors"
      fact sole_source: bool says "the supplier is the sole source"
      fact rebate_percent: int 0..10 called "the rebate" unit "{}%"
    bars: price_fixing
    concerns: |
      price_rise_percent > {3, 5, 8, 10, 15, 20}
    minor: |
      payment_days < {7, 14, 21, 30, 45, 60}
      minimum_order > {2500, 5000, 7500, 10000, 15000, 20000}
      invoice_errors > {2, 3, 4, 5, 8, 10}
    merits: |
      sole_source
      rebate_percent >= {3..6} excuses price_rise_percent, payment_days, minimum_order
    related: price_rise_percent, payment_days
  data security:
    facts: |
      fact concealed_breach: bool says "the supplier concealed a breach" else "the supplier concealed no breach"
      fact months_since_security_test: int 0..48 says "the last security test was {} [month|months] ago"
      fact open_findings: int 0..25 called "the number of open security findings"
      fact staff_trained_percent: int 20..100 says "{} of the staff are trained in security" unit "{}%"
      fact data_encrypted: bool says "the data is encrypted"
      fact public_data_only: bool says "the supplier handles only public data" else "the supplier handles more than public data"
      fact security_certificate: bool says "the supplier has a security certificate"
    bars: concealed_breach
    concerns: |
      months_since_security_test > {6, 9, 12, 18, 24, 36}
      open_findings > {2, 3, 5, 8, 10, 15}
      staff_trained_percent < {50, 60, 70, 75, 80, 90}
      not data_encrypted
    merits: |
      public_data_only
      security_certificate excuses months_since_security_test, open_findings, staff_trained_percent
    related: months_since_security_test, open_findings
