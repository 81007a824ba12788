"""What the tests of the pages share."""

DOCKS = """chase "The Docks"
rules distance
limit 1 round
distance 3
balance Smuggler caught 40% to 60%
pursuer Ash: athletics 50
prey Smuggler: agility 60
round 1 "The wharf"
  > He drops the crate.
  expect distance 3
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def editing(served, visit, text=DOCKS):
    page = visit(served.link + "write/" + served.write("docks.chase", text))
    box = page.get_by_label("The script", exact=True)
    box.click()
    box.press("Control+End")
    return page, box
