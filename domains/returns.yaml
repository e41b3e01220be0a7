# A shop decides what a customer gets for a returned item.
subject: the return
facts: |
  fact customer: person
  fact order: code "ORD-######"
  fact price: decimal 40.00..1500.00 step 0.50 called "the price" unit "${}"
questions: |
  noul refunded "Does the customer get a refund?"
      no
      yes
  choice decision "What should the shop do?"
      refuse "Refuse the return"
      credit "Give store credit only"
      restocking_fee "Refund, less a restocking fee"
      refund "Refund in full"
  choice route "Who handles this return?"
      manager "The store manager"
      supervisor "A supervisor"
      agent "Any agent"
  number refund "How much is refunded?" unit "${}"
      0
      price * {0.7, 0.8}
      price - {5, 8}
      price
topics:
  timing:
    facts: |
      fact return_cancelled: bool says "the return was cancelled"
      fact delivered: date 2026-02-01..2026-04-30 called "the delivery date"
      fact requested: date 2026-02-01..2026-07-31 called "the date of the request"
      assume delivered <= requested
      fact days_to_post: int 0..40 says "the customer took {} [day|days] to post the item"
      fact missed_pickups: int 0..5 says "the customer missed {} [pickup|pickups]"
      fact label_expired: bool says "the label has expired" else "the label has not expired"
      fact gift: bool says "the item was a gift"
      fact membership: one of "guest", "silver", "gold" called "the membership"
    bars: return_cancelled
    concerns: |
      requested > delivered + {14, 21, 28, 30, 45, 60, 90} days
      days_to_post > {5, 7, 10, 14, 21, 30}
    minor: |
      missed_pickups > {1..3}
      label_expired
    merits: |
      gift excuses requested, days_to_post, label_expired
      membership = "gold"
    related: requested, days_to_post
  condition:
    facts: |
      fact tampered: bool says "the item was tampered with"
      fact days_used: int 0..30 says "the item was used for {} [day|days]"
      assume days_used <= requested - delivered
      fact scratches: int 0..9 says "the item has {} [scratch|scratches]"
      fact cleaning_cost: int 0..80 called "the cleaning cost" unit "${}"
      fact tags_attached: bool says "the tags are attached"
      fact faulty: bool says "the item is faulty"
      fact damaged_in_transit: bool says "the item was damaged in transit"
    bars: tampered
    concerns: |
      days_used > {1, 2, 3, 5, 7, 14}
      scratches > {1..6}
      cleaning_cost > {10, 15, 20, 25, 30, 50}
      not tags_attached
    merits: |
      faulty excuses days_used, scratches, tags_attached
      damaged_in_transit excuses scratches, cleaning_cost, tags_attached
    related: days_used, scratches, tags_attached
  completeness:
    facts: |
      fact serial_matches: bool says "the serial number matches" else "the serial number does not match"
      fact missing_parts: list 0..3
          cost: int 2..60 unit "${}"
      fact weight_short_percent: int 0..40 says "the parcel's weight is short by {}" unit "{}%"
      fact packaging: one of "intact", "torn", "missing" called "the packaging"
      fact manual_included: bool says "the manual is included"
      fact packing_error: bool says "the warehouse has admitted a packing error" else "the warehouse has admitted no packing error"
      fact display_model: bool says "the item was a display model"
      let replacement_bill = sum(p.cost for p in missing_parts) called "the replacement bill"
    bars: not serial_matches
    concerns: |
      replacement_bill > {10, 20, 25, 40, 50, 75}
      weight_short_percent > {3, 5, 10, 15, 20, 25}
    minor: |
      not manual_included
      packaging in ("torn", "missing")
    merits: |
      packing_error
      display_model
    related: replacement_bill, weight_short_percent
  product:
    facts: |
      fact final_sale: bool says "the item was marked as final sale"
      fact discount_percent: int 0..80 called "the discount" unit "{}%"
      fact personalised: bool says "the item is personalised"
      fact quantity: int 1..30 called "the quantity"
      fact category: one of "clothing", "electronics", "furniture" called "the category"
      fact wrong_item_sent: bool says "the shop sent the wrong item" else "the shop sent the right item"
      fact recalled: bool default false says "the product was recalled"
      let price_cap = table by category
          | "clothing"    | {200, 300}   |
          | "electronics" | {500, 750}   |
          | "furniture"   | {1000, 1200} |
          called "the price cap"
    bars: final_sale
    concerns: |
      discount_percent > {25, 30, 40, 50, 60, 70}
      personalised
      quantity > {3, 5, 8, 10, 15, 20}
    minor: |
      price > price_cap
    merits: |
      wrong_item_sent
      recalled
  account history:
    facts: |
      fact account_banned: bool says "the account is banned"
      fact returns_this_year: int 0..25 says "the customer has made {} [return|returns] this year"
      fact chargebacks: int 0..5 says "the customer has had {} [chargeback|chargebacks]"
      fact account_age_days: int 0..400 says "the account is {} [day|days] old"
      fact unpaid_balance: int 0..800 step 10 called "the unpaid balance" unit "${}"
      fact yearly_spend: int 1500..8000 step 100 called "the yearly spend" unit "${}"
      fact business_account: bool says "the customer has a business account"
    bars: account_banned
    concerns: |
      returns_this_year > {3, 5, 8, 10, 12, 15}
      chargebacks > {1..3}
      unpaid_balance > {50, 100, 150, 200, 300, 500}
    minor: |
      account_age_days < {7, 14, 30, 60, 90, 180}
    merits: |
      yearly_spend >= {3000, 4000, 5000} excuses returns_this_year, chargebacks, unpaid_balance
      business_account excuses returns_this_year, account_age_days, unpaid_balance
    related: returns_this_year, account_age_days
  proof of purchase:
    facts: |
      fact reported_stolen: bool says "the item was reported stolen"
      fact receipt: bool says "the customer has a receipt"
      fact paid_by: one of "card", "cash", "voucher" says "the item was paid for by {}"
      fact order_match_score: int 20..100 called "the order match score"
      fact returns_without_receipt: int 0..8 called "the number of earlier returns without a receipt"
      fact product_registered: bool says "the product is registered"
      fact id_shown: bool says "the customer showed ID" else "the customer showed no ID"
    bars: reported_stolen
    concerns: |
      not receipt
      order_match_score < {40..90 step 10}
      returns_without_receipt > {1..6}
    minor: |
      paid_by != "card"
    merits: |
      product_registered
      id_shown
    related: receipt, order_match_score, returns_without_receipt, paid_by
