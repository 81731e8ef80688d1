program p
integer a(100)
a=0
i=1
do while(i<=50)
call s(i,a(i))
i=i+1
end do
print *,sum(a)
contains
subroutine s(k,x)
integer,intent(inout)::k,x
x=k
end subroutine
end
