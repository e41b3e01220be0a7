# A lender decides on a personal loan.
subject: the application
facts: |
  fact applicant: person
  fact reference: code "LN-######"
  fact loan_amount: int 1000..50000 step 500 called "the amount requested" unit "${}"
  fact yearly_income: int 12000..150000 step 1000 called "the yearly income" unit "${}"
questions: |
  noul approved "Is the loan approved?"
      no
      yes
  choice decision "What should the lender do?"
      decline "Decline the loan"
      refer "Refer it to an underwriter"
      higher_rate "Approve it at a higher rate"
      approve "Approve it at the standard rate"
  score risk "How risky is this loan?"
      levels "low", "medium", "high", "severe"
      "severe"
      "high"
      "medium"
      "low"
  number offer "How much does the lender offer?" unit "${}"
      0
      loan_amount * {0.5, 0.6}
      loan_amount * {0.75, 0.8}
      loan_amount
topics:
  credit history:
    facts: |
      fact bankrupt: bool says "the applicant is bankrupt"
      fact credit_score: int 450..850 called "the credit score"
      fact missed_payments: int 0..9 says "the applicant has missed {} [payment|payments]"
      fact credit_searches: int 0..12 called "the number of recent credit searches"
      fact past_default: bool says "the applicant has a past default"
      fact loans_repaid: int 0..6 says "the applicant has repaid {} earlier [loan|loans]"
      fact guarantor: bool says "the applicant has a guarantor"
    bars: bankrupt
    concerns: |
      credit_score < {560..700 step 20}
      missed_payments > {1..6}
      past_default
    minor: |
      credit_searches > {3..8}
    merits: |
      loans_repaid >= {2..4}
      guarantor
    related: credit_score, missed_payments, past_default
  affordability:
    facts: |
      fact in_debt_plan: bool says "the applicant is in a debt plan"
      fact debts: list 0..4 of int 500..15000 step 500 unit "${}"
      fact overdraft_days: int 0..30 says "the account was overdrawn on {} [day|days] last month"
      fact payday_loan: bool says "the applicant has a payday loan"
      fact savings: int 0..40000 step 500 says "the applicant has savings of {}" unit "${}"
      fact co_borrower: bool says "there is a co-borrower"
      let total_debt = sum(d for d in debts) called "the total debt"
    bars: in_debt_plan
    concerns: |
      yearly_income < {18000, 20000, 25000, 30000, 35000, 40000}
      total_debt > {10000..35000 step 5000}
      overdraft_days > {3, 5, 7, 10, 15, 20}
      payday_loan
    merits: |
      savings >= {10000..25000 step 5000}
      co_borrower
    related: yearly_income, total_debt
  employment:
    facts: |
      fact forged_payslip: bool says "a payslip was forged" else "no payslip was forged"
      fact months_in_job: int 0..60 says "the applicant has been in the job for {} [month|months]"
      fact contract: one of "permanent", "temporary", "casual" called "the contract"
      fact weekly_hours: int 8..48 says "the applicant works {} hours a week"
      fact job_changes: int 0..8 says "the applicant has had {} recent job [change|changes]"
      fact income_insured: bool says "the income is insured"
      fact second_income: bool says "the applicant has a second income"
    bars: forged_payslip
    concerns: |
      months_in_job < {3, 6, 9, 12, 18, 24}
      contract in ("temporary", "casual")
      weekly_hours < {12, 16, 20, 24, 30, 35}
    minor: |
      job_changes > {2..5}
    merits: |
      income_insured excuses months_in_job, contract, job_changes
      second_income
    related: months_in_job, contract, job_changes
  identity:
    facts: |
      fact sanctions_match: bool says "there is a sanctions match"
      fact months_at_address: int 0..72 says "the applicant has lived at the address for {} [month|months]"
      fact identity_score: int 30..100 called "the identity score"
      fact applied: date 2026-01-01..2026-12-31 called "the application date"
      fact id_expires: date 2026-01-01..2028-12-31 called "the ID's expiry date"
      fact address_verified: bool says "the address is verified"
      fact seen_in_branch: bool says "the applicant was seen in a branch"
      fact customer_years: int 0..20 says "the applicant has been a customer for {} [year|years]"
    bars: sanctions_match
    concerns: |
      identity_score < {50..80 step 5}
      id_expires < applied + {2, 3, 4, 6} months
      not address_verified
    minor: |
      months_at_address < {3, 6, 12, 18, 24, 36}
    merits: |
      seen_in_branch excuses identity_score, id_expires, address_verified
      customer_years >= {3, 5, 10}
    related: address_verified, months_at_address
  loan terms:
    facts: |
      fact purpose_misstated: bool says "the purpose of the loan was misstated"
      fact product: one of "car loan", "home improvement", "consolidation" called "the product"
      fact term_months: int 12..120 step 6 says "the term is {} months"
      fact deposit_percent: int 0..50 called "the deposit" unit "{}%"
      fact payment_holiday_months: int 0..9 says "the payment holiday is {} [month|months]"
      fact secured: bool says "the loan is secured"
      fact homeowner: bool says "the applicant is a homeowner"
      let lending_cap = table by product
          | "car loan"         | {20000, 25000} |
          | "home improvement" | {30000, 40000} |
          | "consolidation"    | {10000, 15000} |
          called "the lending cap" unit "${}"
    bars: purpose_misstated
    concerns: |
      loan_amount > lending_cap
      term_months > {36..96 step 12}
      deposit_percent < {5..30 step 5}
    minor: |
      payment_holiday_months > {1..6}
    merits: |
      secured
      homeowner
    related: loan_amount, term_months, deposit_percent
  account conduct:
    facts: |
      fact account_frozen: bool says "the account is frozen"
      fact returned_debits: int 0..9 called "the number of returned debits"
      fact card_use_percent: int 0..100 says "the applicant uses {} of the card limit" unit "{}%"
      fact cash_advances: int 0..12 called "the number of cash advances"
      fact arrears: int 0..3000 step 50 says "the account is in arrears by {}" unit "${}"
      fact salary_paid_in: bool says "the salary is paid in"
      fact average_balance: int 0..10000 step 100 called "the average balance" unit "${}"
    bars: account_frozen
    concerns: |
      returned_debits > {1..6}
      card_use_percent > {50, 60, 70, 75, 80, 90}
      arrears > {100, 250, 500, 750, 1000, 1500}
    minor: |
      cash_advances > {2, 3, 4, 5, 6, 8}
    merits: |
      salary_paid_in excuses returned_debits, card_use_percent, cash_advances
      average_balance >= {3000, 5000, 7500}
    related: card_use_percent, cash_advances
