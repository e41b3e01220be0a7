# An insurer decides whether to cover a driver and a car, and at what price.
subject: the proposal
facts: |
  fact driver: person
  fact quote: code "MQ-######"
  fact base_premium: int 300..2000 step 20 called "the base premium" unit "${}"
questions: |
  noul covered "Does the insurer offer cover?"
      no
      yes
  choice decision "What should the insurer do?"
      decline "Decline to quote"
      refer "Refer it to an underwriter"
      loaded "Quote with a loading"
      standard "Quote the standard premium"
  score risk "Which risk band does the proposal fall in?"
      levels "low", "moderate", "high", "severe"
      "severe"
      "high"
      "moderate"
      "low"
  number premium "What is the premium?" unit "${}"
      base_premium * {1.75, 2}
      base_premium * {1.4, 1.5}
      base_premium + {50, 75, 100}
      base_premium
topics:
  driving experience:
    facts: |
      fact licence_valid: bool says "the licence is valid"
      fact age: int 17..60 says "the driver is {} years old"
      fact years_licensed: int 0..15 says "the driver has been licensed for {} [year|years]"
      assume years_licensed <= age - 17
      fact months_uninsured: int 0..36 says "the driver went uninsured for {} [month|months]"
      fact licence_type: one of "full", "provisional" called "the licence type"
      fact advanced_course: bool says "the driver has passed an advanced course" else "the driver has not passed an advanced course"
      fact telematics: bool says "the car has a telematics box"
    bars: not licence_valid
    concerns: |
      age < {19, 20, 21, 23, 25, 30}
      years_licensed < {1..6}
      months_uninsured > {3, 6, 9, 12, 18, 24}
      licence_type != "full"
    merits: |
      advanced_course excuses age, years_licensed, months_uninsured
      telematics
    related: age, years_licensed
  convictions:
    facts: |
      fact drink_driving: bool says "the driver has a drink-driving conviction"
      fact penalty_points: int 0..12 says "the driver has {} penalty [point|points]"
      fact speeding_tickets: int 0..8 says "the driver has had {} speeding [ticket|tickets]"
      fact unpaid_fines: int 0..2000 step 25 says "the unpaid fines come to {}" unit "${}"
      fact past_ban: bool says "the driver has a past ban"
      fact awareness_course: bool says "the driver has taken an awareness course" else "the driver has not taken an awareness course"
      fact speed_limiter: bool says "the car has a speed limiter"
    bars: drink_driving
    concerns: |
      penalty_points > {3..9}
      speeding_tickets > {1..5}
      unpaid_fines > {100, 200, 300, 500, 750, 1000}
      past_ban
    merits: |
      awareness_course excuses penalty_points, speeding_tickets, past_ban
      speed_limiter excuses penalty_points, speeding_tickets
    related: penalty_points, speeding_tickets, past_ban
  claims history:
    facts: |
      fact fraudulent_claim: bool says "the driver has a fraudulent claim on record"
      fact fault_claims: list 0..4
          payout: int 250..12000 step 250 unit "${}"
      fact glass_claims: int 0..7 called "the number of glass claims"
      fact theft_claims: int 0..5 called "the number of theft claims"
      fact open_dispute: bool says "there is an open dispute"
      fact customer_years: int 0..15 says "the driver has been a customer for {} [year|years]"
      fact voluntary_excess: int 0..1500 step 50 called "the voluntary excess" unit "${}"
      let claims_cost = sum(c.payout for c in fault_claims) called "the claims cost"
    bars: fraudulent_claim
    concerns: |
      claims_cost > {2500, 5000, 7500, 10000, 15000, 20000}
      theft_claims > {1..3}
      open_dispute
    minor: |
      glass_claims > {1..5}
    merits: |
      customer_years >= {3, 5, 8, 10}
      voluntary_excess >= {500, 750, 1000} excuses claims_cost, glass_claims, theft_claims
    related: claims_cost, theft_claims
  vehicle:
    facts: |
      fact written_off: bool says "the car was written off"
      fact car_value: int 2000..120000 step 1000 called "the car's value" unit "${}"
      fact horsepower: int 60..500 step 5 says "the engine has {} horsepower"
      fact car_age: int 0..30 says "the car is {} [year|years] old"
      fact modified: bool default false says "the car is modified"
      fact engineer_approved: bool says "the car was approved by an engineer"
      fact safety_stars: int 1..5 says "the car has {} safety [star|stars]"
    bars: written_off
    concerns: |
      car_value > {40000, 50000, 60000, 75000, 80000, 100000}
      horsepower > {150..400 step 50}
      car_age > {10, 12, 15, 18, 20, 25}
      modified
    merits: |
      engineer_approved excuses car_age, modified
      safety_stars >= 4 excuses horsepower, car_age
    related: horsepower, modified
  usage:
    facts: |
      fact used_for_racing: bool says "the car is used for racing"
      fact yearly_miles: int 2000..40000 step 500 called "the yearly mileage" unit "{} miles"
      fact use: one of "social", "commuting", "business" called "the use"
      fact days_abroad: int 0..180 says "the car is abroad for {} [day|days] a year"
      fact night_trips_percent: int 0..70 says "{} of trips are at night" unit "{}%"
      fact named_drivers: int 1..8 called "the number of named drivers"
      fact dashcam: bool says "the car has a dashcam"
      fact emergency_braking: bool says "the car has emergency braking" else "the car has no emergency braking"
      let mileage_allowance = table by use
          | "social"    | {8000, 10000}  |
          | "commuting" | {12000, 15000} |
          | "business"  | {20000, 25000} |
          called "the mileage allowance"
    bars: used_for_racing
    concerns: |
      yearly_miles > mileage_allowance
      days_abroad > {14, 30, 45, 60, 90, 120}
    minor: |
      night_trips_percent > {15, 20, 25, 30, 40, 50}
      named_drivers > {2..5}
    merits: |
      dashcam excuses yearly_miles, night_trips_percent, named_drivers
      emergency_braking excuses yearly_miles, night_trips_percent
    related: yearly_miles, night_trips_percent
  theft protection:
    facts: |
      fact locks_working: bool says "the locks are working"
      fact area_theft_rating: int 1..10 called "the area's theft rating"
      fact parking: one of "garage" as "in a garage", "driveway" as "on a driveway", "street" as "on the street"
          says "the car is parked {}"
      fact contents_value: int 0..5000 step 100 called "the value of the car's contents" unit "${}"
      fact lost_keys: int 0..4 called "the number of lost keys"
      fact tracker: bool says "the car has a tracker"
      fact immobiliser: bool says "the car has an immobiliser"
    bars: not locks_working
    concerns: |
      area_theft_rating > {4..9}
    minor: |
      parking = "street"
      contents_value > {500..3000 step 500}
      lost_keys > {1, 2}
    merits: |
      tracker excuses area_theft_rating, parking, lost_keys
      immobiliser excuses area_theft_rating, parking
    related: area_theft_rating, parking, contents_value
