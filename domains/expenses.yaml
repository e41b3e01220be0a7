# A finance team reviews an employee's travel expenses.
subject: the report
facts: |
  fact employee: person
  fact report: code "EXP-#####"
  fact total: int 500..9000 step 10 called "the total" unit "${}"
  fact trip_ended: date 2026-01-01..2026-04-30 called "the last day of the trip"
  fact submitted: date 2026-01-01..2026-07-31 called "the submission date"
  assume trip_ended <= submitted
questions: |
  noul audit "Is the report sent for audit?"
      yes
      no
  noul reimbursed "Are the expenses reimbursed?"
      no
      yes
  choice decision "What should finance do with the report?"
      reject "Reject it"
      director "Send it to a director"
      manager "Send it to the line manager"
      pay "Pay it without review"
  date paid_by "By when is the report paid?"
      submitted + {45, 60} days
      submitted + {21, 30} days
      submitted + {7, 10, 14} days
topics:
  flights:
    facts: |
      fact personal_flight: bool says "the flight was for a personal holiday"
      fact fare: int 80..2500 step 10 called "the fare" unit "${}"
      assume fare <= total
      fact days_booked_ahead: int 0..45 says "the flight was booked {} [day|days] ahead"
      fact cabin: one of "economy", "business", "first" called "the cabin"
      fact change_fees: int 0..500 step 10 says "the change fees come to {}" unit "${}"
      fact flight_hours: int 1..16 says "the flight took {} [hour|hours]"
      fact urgent_trip: bool says "the trip was urgent"
    bars: personal_flight
    concerns: |
      fare > {500, 600, 750, 1000, 1200, 1500}
      cabin in ("business", "first")
    minor: |
      change_fees > {50..300 step 50}
      days_booked_ahead < {3, 5, 7, 10, 14, 21}
    merits: |
      flight_hours >= {6, 8, 10} excuses fare, cabin
      urgent_trip excuses fare, days_booked_ahead, change_fees
    related: fare, days_booked_ahead, cabin
  lodging:
    facts: |
      fact spa_charges: bool says "the hotel bill has spa charges" else "the hotel bill has no spa charges"
      fact nightly_rate: int 60..500 step 5 called "the nightly rate" unit "${}"
      fact location: one of "rural", "suburban", "downtown" called "the location"
      fact extra_nights: int 0..7 says "the employee stayed {} extra [night|nights]"
      fact room_service: int 0..250 step 5 called "the room service bill" unit "${}"
      fact laundry: int 0..120 called "the laundry bill" unit "${}"
      fact stranded: bool says "the employee was stranded"
      fact client_chose_hotel: bool says "the hotel was chosen by the client"
      let hotel_cap = table by location
          | "rural"    | {120, 150} |
          | "suburban" | {180, 200} |
          | "downtown" | {250, 300} |
          called "the hotel cap"
    bars: spa_charges
    concerns: |
      nightly_rate > hotel_cap
      extra_nights > {1..4}
      room_service > {25..150 step 25}
    minor: |
      laundry > {20, 25, 30, 40, 50, 75}
    merits: |
      stranded
      client_chose_hotel excuses nightly_rate
    related: nightly_rate, extra_nights
  meals:
    facts: |
      fact official_entertained: bool says "a public official was entertained" else "no public official was entertained"
      fact meals: list 1..4 of int 10..160 unit "${}"
      fact alcohol: int 0..200 step 5 called "the alcohol bill" unit "${}"
      fact tip_percent: int 0..40 called "the tip" unit "{}%"
      fact family_present: bool says "the employee's family was present"
      fact clients_hosted: int 0..8 says "the employee hosted {} [client|clients]"
      fact team_event: bool says "the trip was for a team event"
    bars: official_entertained
    concerns: |
      any(m > {50, 60, 75, 80, 100, 120} for m in meals)
      alcohol > {25, 40, 50, 75, 100, 150}
      family_present
    minor: |
      tip_percent > {15, 18, 20, 25, 30}
    merits: |
      clients_hosted >= {2..4} excuses meals, alcohol, tip_percent
      team_event
    related: meals, alcohol
  ground transport:
    facts: |
      fact traffic_fine: bool says "the report has a traffic fine"
      fact taxi_fares: int 0..400 step 5 says "the taxi fares come to {}" unit "${}"
      fact miles_driven: int 0..900 step 10 says "the employee drove {} miles"
      fact parking: int 0..200 step 5 called "the parking bill" unit "${}"
      fact luxury_hire_car: bool says "the employee hired a luxury car" else "the employee did not hire a luxury car"
      fact equipment_kg: int 0..60 says "the employee carried {} of equipment" unit "{} kg"
      fact rail_strike: bool says "there was a rail strike"
    bars: traffic_fine
    concerns: |
      taxi_fares > {75, 100, 150, 200, 250, 300}
      miles_driven > {200..700 step 100}
      luxury_hire_car
    minor: |
      parking > {30, 40, 50, 75, 100, 150}
    merits: |
      equipment_kg >= {20, 25, 30} excuses taxi_fares, miles_driven, parking
      rail_strike excuses taxi_fares, miles_driven, parking
    related: taxi_fares, miles_driven
  paperwork:
    facts: |
      fact duplicate: bool says "the report is a duplicate"
      fact missing_receipts: int 0..9 called "the number of missing receipts"
      fact cash_spent: int 0..500 step 10 called "the cash spent" unit "${}"
      fact cost_centre_given: bool says "the cost centre is given"
      fact on_leave: bool says "the employee was on leave after the trip"
      fact signed_explanation: bool says "there is a signed explanation"
    bars: duplicate
    concerns: |
      submitted > trip_ended + {14, 21, 30, 45, 60, 90} days
      missing_receipts > {1..6}
      cash_spent > {50..300 step 50}
    minor: |
      not cost_centre_given
    merits: |
      on_leave excuses submitted
      signed_explanation
    related: missing_receipts, cash_spent
  budget:
    facts: |
      fact self_approved: bool says "the trip was self-approved"
      fact over_budget_percent: int 0..70 says "the trip went over budget by {}" unit "{}%"
      fact trips_this_quarter: int 1..15 says "the employee has made {} [trip|trips] this quarter"
      fact travel_freeze: bool says "there is a travel freeze"
      fact billable: bool says "the trip is billable"
      fact budget_waiver: bool says "there is a budget waiver"
    bars: self_approved
    concerns: |
      total > {2000, 2500, 3000, 4000, 5000, 7500}
      over_budget_percent > {5, 10, 15, 20, 25, 50}
      travel_freeze
    minor: |
      trips_this_quarter > {3, 4, 5, 6, 8, 10}
    merits: |
      billable
      budget_waiver
    related: total, over_budget_percent, travel_freeze
