"""The ready-made lists. Stored items depend on their content and order, so they never change."""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(","))


CITIES = _listed(
    """Amsterdam, Athens, Auckland, Bangkok, Barcelona, Berlin, Boston, Cairo, Cape Town, Chicago, Delhi,
    Denver, Dubai, Dublin, Helsinki, Istanbul, Lagos, Lima, Lisbon, London, Los Angeles, Madrid, Melbourne,
    Mexico City, Mumbai, Nairobi, New York, Oslo, Paris, Prague, Rome, San Francisco, Seattle, Seoul,
    Singapore, Sydney, Tokyo, Toronto, Vienna, Warsaw"""
)
COUNTRIES = _listed(
    """Argentina, Australia, Brazil, Canada, Chile, China, Denmark, Egypt, France, Germany, Greece, India,
    Indonesia, Ireland, Italy, Japan, Kenya, Mexico, Netherlands, New Zealand, Nigeria, Norway, Poland,
    Portugal, South Africa, South Korea, Spain, Sweden, United Kingdom, United States"""
)
GIVEN_NAMES = _listed(
    """Aiko, Amara, Anders, Anika, Arjun, Beatriz, Bilal, Bruno, Camille, Carlos, Chidi, Clara, Dalia,
    Darius, Dmitri, Elena, Emeka, Esther, Farid, Fiona, Gabriel, Greta, Hana, Hassan, Helen, Hugo, Imani,
    Ines, Ivan, Jamal, Jin, Jonas, Julia, Kavya, Kenji, Kofi, Lars, Leila, Liam, Lucia, Malik, Marta, Mateo,
    Mei, Nadia, Naveen, Noah, Nora, Olga, Omar, Paulo, Priya, Rafael, Rosa, Samir, Sofia, Tariq, Tessa,
    Tomas, Uma, Victor, Wen, Yusuf, Zara"""
)
FAMILY_NAMES = _listed(
    """Abara, Adeyemi, Alvarez, Bakker, Banerjee, Barros, Berg, Brennan, Castillo, Chandra, Costa, Dahl,
    Demir, Dubois, Eriksen, Farouk, Ferreira, Fischer, Fontaine, Galli, Gupta, Haddad, Halloran, Hoang,
    Horvat, Ibarra, Ito, Jansen, Kamara, Kaplan, Kowal, Larsen, Lindqvist, Lombardi, Mahler, Marek, Mensah,
    Moreau, Nakamura, Navarro, Novak, Nwosu, Okafor, Olsen, Ortega, Park, Petrov, Quinn, Rahman, Reyes,
    Rossi, Salem, Santos, Sato, Sharma, Tanaka, Thorne, Ueda, Varga, Vogel, Walsh, Weiss, Yilmaz, Zhou"""
)
COMPANY_NAMES = _listed(
    """Alderwick, Ambervale, Ashgrove, Birchmere, Brackenford, Brightwater, Cedarholm, Coppergate,
    Dunmarrow, Eastwick, Elmstead, Fernhollow, Foxmoor, Glenharrow, Greystone, Hartfell, Hazelmoor,
    Ironbrook, Juniper, Kestrel, Larkfield, Marlbank, Millbrook, Northmere, Oakhaven, Pinecrest, Quarrydale,
    Redfern, Saltmarsh, Thornbury, Westerly, Yarrow"""
)
COMPANY_TRADES = _listed(
    """Analytics, Associates, Consulting, Design, Engineering, Foods, Freight, Holdings, Industries, Labs,
    Logistics, Media, Partners, Services, Supplies, Systems"""
)
