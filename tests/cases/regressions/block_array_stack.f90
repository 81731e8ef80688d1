program p
block
integer w(3000000)
w=1
print *,sum(w)
end block
end
