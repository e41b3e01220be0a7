subject: the request
facts: |
  fact member: person
questions: |
  choice decision "What should the library do?"
      refuse "Refuse the loan"
      short "Lend it for one week"
      lend "Lend it as usual"
topics:
  account:
    facts: |
      fact banned: bool says "the member is banned"
      fact fines: int 0..60 says "the member owes {}" unit "${}"
      fact overdue_books: int 0..9 called "the number of overdue books"
      fact books_out: int 0..30 called "the number of books on loan"
      fact payment_plan: bool says "the member has a payment plan"
      fact teacher: bool says "the member is a teacher"
    bars: banned
    concerns: |
      fines > {10, 15, 20, 30}
      overdue_books > {1..4}
    minor: |
      books_out > {10..25 step 5}
    merits: |
      payment_plan excuses fines
      teacher excuses books_out, overdue_books
