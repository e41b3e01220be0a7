# A venue decides on a request to hold an event.
subject: the booking
facts: |
  fact organiser: person
  fact booking: code "EV-#####"
  fact hire_fee: int 400..8000 step 100 called "the hire fee" unit "${}"
  fact event_date: date 2026-05-01..2026-08-31 called "the date of the event"
questions: |
  noul confirmed "Is the booking confirmed?"
      no
      yes
  choice decision "What should the venue do?"
      decline "Decline the booking"
      committee "Put it to the events committee"
      bond "Confirm it with a damage bond"
      confirm "Confirm it on the usual terms"
  number deposit "How large is the deposit?" unit "${}"
      hire_fee
      hire_fee * {0.5, 0.6}
      hire_fee * {0.25, 0.3}
      hire_fee * 0.1
  date balance_due "When is the balance due?"
      event_date - {6, 8} weeks
      event_date - {21, 30} days
      event_date - {3, 7} days
topics:
  crowd safety:
    facts: |
      fact exits_blocked: bool says "the layout blocks an exit" else "the layout blocks no exit"
      fact guests: int 20..600 step 5 called "the number of guests"
      fact occasion: one of "lecture", "wedding", "concert" says "the event is a {}"
      fact stewards: int 0..15 says "the event has {} [steward|stewards]"
      fact first_aiders: int 0..6 says "the event has {} [first aider|first aiders]"
      fact open_to_public: bool says "the event is public" else "the event is private"
      fact security_firm: bool says "the organiser has a security firm"
      fact seated: bool says "the event is seated"
      let stewards_advised = table by occasion
          | "lecture" | {2, 3}  |
          | "wedding" | {4, 5}  |
          | "concert" | {8, 10} |
          called "the advised number of stewards"
    bars: exits_blocked
    concerns: |
      guests > {150, 200, 250, 300, 400, 500}
      stewards < stewards_advised
      first_aiders < {2..4}
    minor: |
      open_to_public
    merits: |
      security_firm excuses guests, stewards, open_to_public
      seated excuses guests, stewards, open_to_public
    related: guests, stewards, open_to_public
  noise:
    facts: |
      fact noise_order: bool says "the organiser is under a noise order"
      fact sound_db: int 60..115 called "the sound level" unit "{} dB"
      fact ends_at: time 17:00..23:45 step 15 called "the end time"
      fact music_hours: int 1..10 says "music plays for {} [hour|hours]"
      fact live_band: bool says "there is a live band"
      fact soundproofed: bool says "the room is soundproofed"
      fact neighbours_agreed: bool says "the neighbours have agreed" else "the neighbours have not agreed"
    bars: noise_order
    concerns: |
      sound_db > {80..105 step 5}
      ends_at > {20:00, 21:00, 21:30, 22:00, 22:30, 23:00}
      music_hours > {2..7}
    minor: |
      live_band
    merits: |
      soundproofed
      neighbours_agreed
    related: sound_db, ends_at, music_hours, live_band
  catering:
    facts: |
      fact caterer_banned: bool says "the caterer is banned"
      fact hygiene_rating: int 0..5 called "the caterer's hygiene rating"
      fact bar_hours: int 0..10 says "the bar is open for {} [hour|hours]"
      fact food_stalls: int 0..15 says "the event has {} food [stall|stalls]"
      fact own_alcohol: bool says "guests bring their own alcohol" else "guests do not bring their own alcohol"
      fact venue_supervisor: bool says "the catering is supervised by the venue"
      fact catering_permit: bool says "the organiser has a catering permit"
    bars: caterer_banned
    concerns: |
      hygiene_rating < {2..4}
      bar_hours > {2..7}
      own_alcohol
    minor: |
      food_stalls > {2, 3, 4, 6, 8, 10}
    merits: |
      venue_supervisor
      catering_permit
    related: bar_hours, own_alcohol
  equipment:
    facts: |
      fact indoor_fireworks: bool says "the event has indoor fireworks" else "the event has no indoor fireworks"
      fact appliances: list 0..4
          power: int 1..12 unit "{} kW"
      fact stage_height_cm: int 0..250 step 10 called "the stage height" unit "{} cm"
      fact rigging_kg: int 0..800 step 10 says "the rigging weighs {}" unit "{} kg"
      fact smoke_machine: bool default false says "there is a smoke machine"
      fact technician: bool says "there is a qualified technician"
      fact equipment_inspected: bool says "the equipment was inspected"
      let total_power = sum(a.power for a in appliances) called "the power needed"
    bars: indoor_fireworks
    concerns: |
      total_power > {8, 10, 12, 15, 20, 25}
      stage_height_cm > {60, 80, 100, 120, 150, 200}
      rigging_kg > {100, 150, 200, 250, 400, 500}
      smoke_machine
    merits: |
      technician
      equipment_inspected
    related: stage_height_cm, rigging_kg
  scheduling:
    facts: |
      fact double_booked: bool says "the room is double-booked"
      fact requested: date 2026-02-01..2026-08-31 called "the date of the request"
      assume requested <= event_date
      fact setup_hours: int 0..24 says "setting up takes {} [hour|hours]"
      fact date_changes: int 0..6 says "the date has been changed {} [time|times]"
      fact public_holiday: bool says "the event is on a public holiday"
      fact member: bool says "the organiser is a member"
      fact overtime_paid: bool says "the organiser pays for staff overtime" else "the organiser does not pay for staff overtime"
    bars: double_booked
    concerns: |
      event_date < requested + {7, 10, 14, 21, 28, 42} days
    minor: |
      setup_hours > {3, 4, 6, 8, 12, 16}
      date_changes > {1..4}
      public_holiday
    merits: |
      member
      overtime_paid excuses event_date, setup_hours, public_holiday
    related: setup_hours, public_holiday
  organiser history:
    facts: |
      fact organiser_barred: bool says "the organiser is barred"
      fact unpaid_invoices: int 0..5000 step 50 says "the organiser's unpaid invoices come to {}" unit "${}"
      fact past_damage: int 0..4000 step 50 called "the cost of past damage" unit "${}"
      fact late_cancellations: int 0..6 called "the number of late cancellations"
      fact complaints: int 0..10 called "the number of complaints"
      fact good_events: int 0..20 says "the organiser has run {} [event|events] without trouble"
      fact guarantor: bool says "the organiser has a guarantor"
    bars: organiser_barred
    concerns: |
      unpaid_invoices > {250, 500, 1000, 1500, 2000, 3000}
      past_damage > {200, 500, 750, 1000, 1500, 2500}
      late_cancellations > {1..4}
      complaints > {1..6}
    merits: |
      good_events >= {5, 8, 10} excuses past_damage, late_cancellations, complaints
      guarantor excuses unpaid_invoices, past_damage, late_cancellations
    related: past_damage, complaints
