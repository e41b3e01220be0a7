# A carrier decides whether to take a shipment.
subject: the shipment
facts: |
  fact shipper: company
  fact waybill: code "WB-########"
  fact base_rate: int 100..1500 step 10 called "the base rate" unit "${}"
questions: |
  noul accepted "Does the carrier accept the shipment?"
      no
      yes
  choice decision "What should the depot do?"
      refuse "Refuse the shipment"
      hold "Hold it for a supervisor"
      surcharge "Ship it with a surcharge"
      ship "Ship it at the normal rate"
  score risk "How risky is the shipment for the carrier?"
      levels "low", "medium", "high"
      "high"
      "medium"
      "low"
  number charge "What does the shipper pay?" unit "${}"
      base_rate * {2, 2.5}
      base_rate * 1.5 + {25, 40}
      base_rate + {20, 30, 50}
      base_rate
topics:
  size:
    facts: |
      fact unstable: bool says "the load is unstable"
      fact crates: list 1..4
          weight: int 5..120 unit "{} kg"
      fact length_cm: int 40..400 step 5 called "the length" unit "{} cm"
      fact height_cm: int 20..250 step 5 called "the height" unit "{} cm"
      fact stackable: bool says "the load is stackable"
      fact forklift: bool says "the receiver has a forklift"
      fact dedicated_truck: bool says "the shipment has a dedicated truck"
    bars: unstable
    concerns: |
      any(c.weight > {30, 40, 50, 70, 80, 100} for c in crates)
      length_cm > {120, 150, 180, 200, 240, 300}
      height_cm > {100..200 step 20}
    minor: |
      not stackable
    merits: |
      forklift excuses crates, length_cm, height_cm
      dedicated_truck
    related: length_cm, height_cm, stackable
  dangerous goods:
    facts: |
      fact explosives: bool says "the shipment contains explosives" else "the shipment contains no explosives"
      fact battery_wh: int 0..500 step 10 called "the battery capacity" unit "{} Wh"
      fact flammable_litres: int 0..40 says "the shipment holds {} [litre|litres] of flammable liquid"
      fact dry_ice_kg: int 0..30 says "the shipment holds {} of dry ice" unit "{} kg"
      fact aerosols: bool default false says "the shipment contains aerosols" else "the shipment contains no aerosols"
      fact hazmat_licence: bool says "the shipper has a hazmat licence"
      fact certified_container: bool says "the container is certified"
    bars: explosives
    concerns: |
      battery_wh > {50, 100, 160, 200, 250, 300}
      flammable_litres > {1, 2, 5, 10, 20, 25}
      dry_ice_kg > {2, 3, 5, 10, 15, 20}
      aerosols
    merits: |
      hazmat_licence
      certified_container
    related: battery_wh, flammable_litres
  packaging:
    facts: |
      fact leaking: bool says "the shipment is leaking"
      fact padding_cm: int 0..12 says "the padding is {} thick" unit "{} cm"
      fact straps: int 0..8 says "the load has {} [strap|straps]"
      fact overhang_cm: int 0..30 called "the overhang" unit "{} cm"
      fact fragile: bool says "the goods are fragile"
      fact damage_waiver: bool says "the shipper signed a damage waiver" else "the shipper signed no damage waiver"
      fact drop_tested: bool says "the packaging was drop-tested"
    bars: leaking
    concerns: |
      padding_cm < {2..7}
      overhang_cm > {2, 3, 5, 10, 15, 20}
    minor: |
      straps < {2..4}
      fragile
    merits: |
      damage_waiver
      drop_tested
    related: padding_cm, fragile
  customs:
    facts: |
      fact embargoed: bool says "the destination is embargoed"
      fact declared_value: int 100..30000 step 100 called "the declared value" unit "${}"
      fact service: one of "economy", "standard", "express" called "the service"
      fact transport: one of "sea", "air" called "the transport"
      fact uncoded_lines: int 0..9 says "the invoice has {} uncoded [line|lines]"
      fact duty_owed: int 0..4000 step 50 called "the duty owed" unit "${}"
      fact origin_certificate: bool says "there is a certificate of origin"
      fact customs_broker: bool says "the shipper has a customs broker"
      fact trusted_trader: bool says "the shipper is a trusted trader"
      let value_cap = table by service, transport
          |            | "sea"          | "air"          |
          | "economy"  | {2000, 2500}   | 5000           |
          | "standard" | {5000, 7500}   | {10000, 12000} |
          | "express"  | {12000, 15000} | {20000, 25000} |
          called "the value cap"
    bars: embargoed
    concerns: |
      declared_value > value_cap
      uncoded_lines > {1..6}
      duty_owed > {250, 500, 1000, 1500, 2000, 2500}
      not origin_certificate
    merits: |
      customs_broker excuses uncoded_lines, duty_owed, origin_certificate
      trusted_trader
    related: declared_value, uncoded_lines, origin_certificate
  scheduling:
    facts: |
      fact route_closed: bool says "the route is closed"
      fact ready_at: time 08:00..22:00 step 15 says "the shipment is ready {}" called "the time when the shipment is ready"
      fact pickup: date 2026-01-01..2026-12-31 called "the pickup date"
      fact notice_hours: int 0..96 says "the shipper gave {} [hour|hours] of notice"
      fact distance_km: int 5..400 step 5 called "the distance from the depot" unit "{} km"
      fact reserved_slot: bool says "the shipper has a reserved slot"
      fact medical_supplies: bool says "the goods are medical supplies"
    bars: route_closed
    concerns: |
      ready_at > {15:00, 16:00, 17:00, 18:00, 19:00, 20:00}
      notice_hours < {2, 4, 6, 12, 24, 48}
      distance_km > {50..300 step 50}
    minor: |
      weekday(pickup) in ("Saturday", "Sunday")
    merits: |
      reserved_slot excuses ready_at, pickup, notice_hours
      medical_supplies
    related: ready_at, notice_hours, distance_km
  account standing:
    facts: |
      fact account_suspended: bool says "the account is suspended"
      fact days_overdue: int 0..120 says "the oldest invoice is {} [day|days] overdue"
      fact balance: int 0..30000 step 250 called "the balance owed" unit "${}"
      fact misdeclarations: int 0..6 called "the number of past misdeclarations"
      fact cancelled_pickups: int 0..12 called "the number of cancelled pickups"
      fact prepaid: bool says "the shipment is prepaid"
      fact monthly_shipments: int 1..300 says "the shipper sends {} [shipment|shipments] a month"
    bars: account_suspended
    concerns: |
      days_overdue > {7, 14, 30, 45, 60, 90}
      balance > {2500, 5000, 7500, 10000, 15000, 20000}
      misdeclarations > {1..4}
    minor: |
      cancelled_pickups > {2, 3, 4, 5, 6, 8}
    merits: |
      prepaid excuses days_overdue, balance, cancelled_pickups
      monthly_shipments >= {100, 150, 200}
    related: days_overdue, balance
