# A letting agent vets someone who wants to rent a home.
subject: the application
facts: |
  fact applicant: person
  fact reference: code "LET-#####"
  fact monthly_rent: int 600..3000 step 50 called "the monthly rent" unit "${}"
questions: |
  noul accepted "Is the applicant accepted as a tenant?"
      no
      yes
  choice decision "What should the letting agent do?"
      reject "Reject the application"
      ask_landlord "Leave the decision to the landlord"
      larger_deposit "Accept with a larger deposit"
      accept "Accept on the usual terms"
  score rating "How is the application rated?"
      "poor"
      "fair"
      "good"
  number deposit "How large is the deposit?" unit "${}"
      3 * monthly_rent
      2 * monthly_rent
      1.5 * monthly_rent
      monthly_rent
topics:
  affordability:
    facts: |
      fact false_income: bool says "the stated income is false" else "the stated income is true"
      fact monthly_income: int 1200..12000 step 100 called "the monthly income" unit "${}"
      fact months_employed: int 0..60 says "the applicant has been employed for {} [month|months]"
      fact loan_payments: int 0..1500 step 25 says "the applicant's loan payments are {} a month" unit "${}"
      fact paid_on_commission: bool says "the applicant is paid on commission"
      fact guarantor: bool says "the applicant has a guarantor"
      fact savings: int 0..40000 step 500 says "the applicant has savings of {}" unit "${}"
    bars: false_income
    concerns: |
      monthly_income < {2, 2.5, 3, 3.5} * monthly_rent
      months_employed < {3, 6, 9, 12, 18, 24}
      loan_payments > {300..800 step 100}
    minor: |
      paid_on_commission
    merits: |
      guarantor
      savings >= {10000..25000 step 5000}
    related: monthly_income, loan_payments, paid_on_commission
  rental history:
    facts: |
      fact evicted: bool says "the applicant was evicted from an earlier home"
      fact late_rents: int 0..8 says "the applicant paid the rent late {} [time|times]"
      fact rent_owed: int 0..4000 step 50 says "the rent owed to an earlier landlord is {}" unit "${}"
      fact damage_charged: int 0..3000 step 50 called "the damage charged at the last home" unit "${}"
      fact noise_complaints: int 0..9 called "the number of noise complaints"
      fact good_reference: bool says "the applicant has a good reference"
      fact years_in_last_home: int 0..12 says "the applicant stayed {} [year|years] in the last home"
    bars: evicted
    concerns: |
      late_rents > {1..6}
      rent_owed > {250, 500, 750, 1000, 1500, 2000}
      damage_charged > {200, 300, 500, 750, 1000, 1500}
      noise_complaints > {1..5}
    merits: |
      good_reference excuses late_rents, damage_charged, noise_complaints
      years_in_last_home >= {3..6} excuses late_rents, damage_charged, noise_complaints
    related: late_rents, rent_owed
  credit:
    facts: |
      fact bankrupt: bool says "the applicant is bankrupt"
      fact credit_score: int 450..850 called "the credit score"
      fact judgments: list 0..3 of int 100..4000 step 100 unit "${}"
      fact unpaid_bills: int 0..8 says "the applicant has {} unpaid [bill|bills]"
      fact card_debt: int 0..20000 step 250 called "the card debt" unit "${}"
      fact months_prepaid: int 0..12 says "the applicant prepays {} [month|months] of rent"
      fact rent_insured: bool says "the rent is insured"
    bars: bankrupt
    concerns: |
      credit_score < {550..675 step 25}
      any(j > {500..3000 step 500} for j in judgments)
      unpaid_bills > {1..5}
      card_debt > {4000, 5000, 7500, 10000, 12000, 15000}
    merits: |
      months_prepaid >= {3, 4, 6}
      rent_insured
    related: credit_score, unpaid_bills, card_debt
  household:
    facts: |
      fact plans_to_sublet: bool says "the applicant plans to sublet" else "the applicant does not plan to sublet"
      fact occupants: int 1..6 called "the number of occupants"
      fact home: one of "flat", "cottage", "villa" says "the home is a {}"
      fact pets: list 0..3
          weight: int 1..50 unit "{} kg"
      fact cars: int 0..5 says "the household has {} [car|cars]"
      fact smoker: bool default false says "the applicant is a smoker"
      fact landlord_consent: bool says "the landlord has given consent" else "the landlord has not given consent"
      fact returning_tenant: bool says "the applicant is a returning tenant"
      let capacity = table by home
          | "flat"    | {2, 3} |
          | "cottage" | 4      |
          | "villa"   | 5      |
          called "the advertised number of occupants"
    bars: plans_to_sublet
    concerns: |
      occupants > capacity
      any(p.weight > {10..35 step 5} for p in pets)
      smoker
    minor: |
      cars > {1..3}
    merits: |
      landlord_consent
      returning_tenant excuses pets, cars, smoker
  lease terms:
    facts: |
      fact business_use: bool says "the home is for business use"
      fact lease_months: int 1..36 says "the lease is for {} [month|months]"
      fact available: date 2026-03-01..2026-05-31 called "the date when the home is available"
      fact move_in: date 2026-03-01..2026-07-31 called "the move-in date"
      assume available <= move_in
      fact discount_percent: int 0..20 says "the applicant asks for a discount of {}" unit "{}%"
      fact break_clause: bool says "there is a break clause"
      fact weeks_vacant: int 0..26 says "the home has been vacant for {} [week|weeks]"
      fact company_let: bool says "the lease is a company let"
    bars: business_use
    concerns: |
      lease_months < {3, 4, 6, 9, 12, 18}
      move_in > available + {2, 3, 4, 5, 6, 8} weeks
    minor: |
      discount_percent > {2, 3, 5, 8, 10, 15}
      break_clause
    merits: |
      weeks_vacant >= {6, 8, 12}
      company_let excuses lease_months, break_clause
    related: lease_months, discount_percent
  paperwork:
    facts: |
      fact forged_id: bool says "the ID is forged"
      fact payslips: int 0..8 says "the applicant gave {} [payslip|payslips]"
      fact statement_age_days: int 0..240 says "the bank statement is {} [day|days] old"
      fact address_history_months: int 0..60 says "the address history covers {} [month|months]"
      fact form_signed: bool says "the form is signed"
      fact agency_vetted: bool says "the applicant was vetted by an agency"
      fact employer_letter: bool says "there is an employer's letter"
    bars: forged_id
    concerns: |
      payslips < {2, 3, 4, 6}
      address_history_months < {6..36 step 6}
    minor: |
      statement_age_days > {30, 45, 60, 90, 120, 180}
      not form_signed
    merits: |
      agency_vetted excuses payslips, statement_age_days, address_history_months
      employer_letter excuses payslips, statement_age_days
    related: payslips, statement_age_days
